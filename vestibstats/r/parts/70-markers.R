# ---- Markers, their cut-offs and their combinations. A higher score always means disease.

# A row's scores among its patients, with the least and the most that a limit could stand for.
marker_of <- function(row, study) {
  own <- scored(row, study)
  end <- function(variant) {
    name <- sub("^given:", paste0("given-", variant, ":"), row$first)
    if (name %in% names(study$table())) study$column(name)[own$who] else own$scores[[1]]
  }
  list(
    truth = own$truth, score = own$scores[[1]], least = end("least"), most = end("most"),
    patient = patients_of(study)[own$who]
  )
}

partial_area <- function(own, row) {
  n <- length(own$truth)
  span <- as.numeric(strsplit(sub(".*specificity ", "", row$method), " to ")[[1]])
  area <- pROC::auc(curve(own$truth, own$score), partial.auc = span)
  found("pROC::auc (not the limits)", as.numeric(area), n = n, skip = PARTS[2:3])
}

average_precision <- function(own, row) {
  case <- own$truth == 1
  at_or_above <- function(scores) rank(-scores, ties.method = "max")
  precision <- at_or_above(own$score[case]) / at_or_above(own$score)[case]
  size <- sum(case) / mean_effect(precision, own$patient[case])
  limits <- proportion(mean(precision) * size, size, row, "wilson")$values[2:3]
  found("base R: average precision", mean(precision), limits, n = length(case))
}

recipe(function(row) row$analysis == "marker", function(row, study) {
  own <- marker_of(row, study)
  if (row$measure %in% c("cases", "non_cases")) {
    return(count(sum(own$truth == (row$measure == "cases")), NA))
  }
  if (length(unique(own$truth)) < 2) return(not_estimable(length(own$truth)))
  if (row$measure == "partial_auc") partial_area(own, row) else average_precision(own, row)
})

# The measure's name ends in the values that count as positive: `sensitivity>=5`, `tp>=1 <5`.
recipe(function(row) row$analysis %in% c("thresholds", "intervals"), function(row, study) {
  own <- marker_of(row, study)
  inside <- TRUE
  for (end in strsplit(sub("^[a-z_]+", "", row$measure), " ")[[1]]) {
    sign <- sub("[^<>=].*", "", end)
    at <- as.numeric(sub(sign, "", end)) * if (sign %in% c(">=", "<")) 1 else -1
    positive <- ifelse((own$least >= at) == (own$most >= at), own$least >= at, NA)
    inside <- inside & positive == endsWith(sign, "=")
  }
  row$measure <- sub("[<>].*", "", row$measure)
  known <- !is.na(inside)
  x <- cross(inside[known], own$truth[known])
  plain <- one_test(x, row)
  if (!is_clustered(study) || is.na(plain$values[1])) return(plain)
  cell <- (4 - 2 * inside - own$truth)[known]
  with_counts(one_test(x / one_test_effect(x, cell, own$patient[known], row), row), plain)
})

# The method is "bootstrap; AIM; positive SIDE". Of equally good thresholds, the lowest is taken.
recipe(function(row) row$analysis == "cut-off", function(row, study) {
  own <- marker_of(row, study)
  n <- length(own$truth)
  if (length(unique(own$truth)) < 2) return(not_estimable(n))
  method <- strsplit(row$method, "; ", fixed = TRUE)[[1]]
  aim <- as.numeric(sub(".* ", "", method[2]))
  fit <- pROC::roc(own$truth, own$score, levels = 0:1, direction = "<", quiet = TRUE)
  se <- fit$sensitivities
  sp <- fit$specificities
  ill <- if (is.na(row$prevalence)) mean(own$truth) else row$prevalence
  merit <- switch(sub(" .*", "", method[2]),
    youden = se + sp, cost = aim * ill * se + (1 - ill) * sp,
    sensitivity = ifelse(se >= aim - 1e-12, sp + se / (2 * n), -1),
    specificity = ifelse(sp >= aim - 1e-12, se + sp / (2 * n), -1)
  )
  at <- fit$thresholds[which(merit >= max(merit) - 1e-12)[1]]
  if (is.finite(at)) { # it keeps clear of the limits beside it
    up <- own$score >= at
    floor <- max(own$score[!up], own$most[!up & own$most < min(own$score[up])])
    ceiling <- min(own$score[up], own$least[up & own$least > floor])
    if (at <= floor || at > ceiling) at <- (floor + ceiling) / 2
  }
  estimate_only("pROC::roc", if (method[3] == "positive above") at else -at, n)
})

# A chosen cut-off's accuracy in the first repeat, with the intervals of the method level.
recipe(function(row) row$analysis == "accuracy" && row$method == "half-sample", function(row, study) {
  model <- resampled(row$first, study)
  model$repeats <- lapply(model$repeats, function(rounds) rounds[, 1, drop = FALSE])
  own <- method_estimate(function(rate) mean_of(rate, model), row)
  plain <- one_test(tables_of(row, study)[[1]], modifyList(row, list(method = "wilson")))$values
  found("base R: the method level", plain[1], own[2:3], n = plain[["n"]], k = plain[["k"]])
})

recipe(function(row) row$analysis == "zones", function(row, study) {
  who <- members(row, study)
  positives <- study$column(row$first)[who] + study$column(row$second)[who]
  zone <- match(sub("_cases$", "", row$measure), c("ruled_out", "between", "ruled_in")) - 1
  if (endsWith(row$measure, "_cases")) {
    who <- who[positives %in% zone]
    return(share_among(study$column("truth")[who], who, study, row))
  }
  share_among(na.omit(positives) == zone, who[!is.na(positives)], study, row)
})

# Shares of the rows that have a flag.
recipe(function(row) row$measure %in% c("spared", "incomplete", "indeterminate"), function(row, study) {
  who <- members(row, study)
  flags <- study$column(row$first)[who]
  share_among(na.omit(flags), who[!is.na(flags)], study, row)
})

recipe(function(row) row$analysis == "graded-agreement", function(row, study) {
  grades <- na.omit(data.frame(lapply(columns_of(row), study$column)))
  scale <- seq_len(max(2, unlist(grades)))
  counts <- unclass(table(factor(grades[[1]], scale), factor(grades[[2]], scale)))
  costs <- abs(outer(scale, scale, `-`))^if (row$measure == "kappa_linear") 1 else 2
  used <- costs[rowSums(counts) > 0, colSums(counts) > 0, drop = FALSE]
  # Where the costs in use are a row's part plus a column's, kappa is 0 whoever got which grade.
  if (!length(used) || all(used + used[1] == outer(used[, 1], used[1, ], `+`))) {
    return(not_estimable(sum(counts)))
  }
  fit <- psych::cohen.kappa(counts, w = 1 - costs / max(costs), alpha = 1 - row$level)
  if (row$method == "jeffreys-dirichlet" || is_clustered(study)) {
    by <- "psych::cohen.kappa (the estimate alone)"
    return(found(by, fit$weighted.kappa, n = sum(counts), skip = PARTS[2:4]))
  }
  limits <- fit$confid[2, c(1, 3)]
  found("psych::cohen.kappa", fit$weighted.kappa, limits, n = sum(counts), skip = "p_value")
})
