# ---- Subgroups, sites and external cohorts

TEXT_COLUMNS <- c(TEXT_COLUMNS, "cohort", "site", "subgroup:")

POPULATIONS$site <- function(study, row, ...) {
  !is.na(study$column("truth")) & study$column("site") == row$group
}
POPULATIONS$subgroup <- function(study, row, column) {
  groups <- paste0(column, "=", study$column(paste0("subgroup:", column)))
  !is.na(study$column("truth")) & groups == row$group
}

recipe(function(row) row$first != "" && row$measure == "mean_risk", function(row, study) {
  risks <- scored(row, study)$scores[[1]]
  if (length(risks)) found("base R: mean", mean(risks), n = length(risks)) else not_estimable(0)
})

recipe(function(row) row$first != "" && row$measure == "observed_share", function(row, study) {
  who <- members(row, study)
  who <- who[!is.na(study$column(row$first)[who])]
  share_among(study$column("truth")[who], who, study, row)
})

# Each group's rows that count in the measure: `truth`, `values` (calls or scores) and `patient`.
rows_by_group <- function(groups, measure, row, study) {
  lapply(groups, function(group) {
    own <- modifyList(row, list(group = group))
    of_calls <- measure %in% c("sensitivity", "specificity")
    if (of_calls) {
      who <- members(own, study)
      values <- study$column(row$first)[who]
      kept <- !is.na(values) & study$column("truth")[who] == (measure == "sensitivity")
      who <- who[kept]
      values <- as.numeric(values[kept] == (measure == "sensitivity"))
    } else {
      both <- scored(own, study)
      who <- both$who
      values <- both$scores[[1]]
    }
    list(truth = study$column("truth")[who], values = values, patient = patients_of(study)[who], who = who)
  })
}

# Each group's value, the size at which a plain share would be as precise, and all their rows.
as_proportions <- function(groups, measure) {
  usable <- function(own) length(unique(own$truth)) == if (measure == "auc") 2 else 1
  groups <- Filter(usable, groups)
  each <- function(f) vapply(groups, f, 0)
  rows <- each(function(own) length(own$truth))
  if (measure != "auc" || !length(groups)) {
    effects <- each(function(own) mean_effect(own$values, own$patient))
    return(list(value = each(function(own) mean(own$values)), size = rows / effects, n = sum(rows)))
  }
  groups <- lapply(groups, function(own) c(own, list(placed = placements(own$truth == 1, own$values))))
  areas <- each(function(own) mean(own$placed[own$truth == 1]))
  cases <- each(function(own) sum(own$truth))
  spread <- function(label, sizes) { # the variance of a class's placements, pooled over the groups
    squares <- each(function(own) sum(scale(own$placed[own$truth == label], scale = FALSE)^2))
    sum(squares) / max(sum(sizes - 1), 1)
  }
  spreads <- c(spread(1, cases), spread(0, rows - cases))
  size <- pmin(cases, rows - cases)
  if (sum(spreads) > 1e-12) {
    common <- weighted.mean(areas, size)
    size <- common * (1 - common) / (spreads[1] / cases + spreads[2] / (rows - cases))
  }
  effects <- each(function(own) design_effect(class_influence(own$placed, own$truth == 1), own$patient))
  list(value = areas, size = size / effects, n = sum(rows))
}

# The likelihood-ratio test that the groups are alike, with Williams's correction.
alike <- function(groups, measure) {
  by <- "stats::glm, with Williams's correction"
  own <- as_proportions(groups, measure)
  if (diff(range(own$value)) < 1e-12) return(found(by, 0, p = 1, n = own$n))
  common <- weighted.mean(own$value, own$size)
  df <- length(own$size) - 1
  deviance <- glm(own$value ~ 1, quasibinomial, weights = own$size, control = list(epsilon = 1e-12))$deviance
  bias <- (sum(sum(own$size) / own$size) - 1) * (1 / (common * (1 - common)) - 1) / (6 * sum(own$size) * df)
  found(by, deviance / (1 + bias), p = pchisq(deviance / (1 + bias), df, lower.tail = FALSE), n = own$n)
}

# The groups of estimates.csv that go with this row: its family's, for the same calls.
groups_in <- function(analysis, measure, row, study) {
  all <- study$rows
  all$group[all$analysis == analysis & all$measure == measure & all$first == row$first & all$among == row$among]
}

# The group that a difference subtracts, which ends its `model`.
reference_of <- function(model, measure, row, study) {
  Find(function(own) endsWith(model, paste(" -", own)), groups_in("subgroup", measure, row, study))
}

recipe(function(row) row$analysis == "subgroup-difference", function(row, study) {
  names <- c(row$group, reference_of(row$model, row$measure, row, study))
  groups <- rows_by_group(names, row$measure, row, study)
  each <- lapply(groups, function(own) {
    if (row$measure != "auc") return(share_among(own$values, own$who, study, row, "wilson")$values)
    plain <- auc(own$truth, own$values, row)
    clustered_scores(plain, own$truth, list(own$values), own$patient, row)$values
  })
  limits <- square_and_add(each[[1]], each[[2]])
  p <- if (anyNA(limits)) NA else alike(groups, row$measure)$values[["p_value"]]
  n <- each[[1]][["n"]] + each[[2]][["n"]]
  found("base R: Newcombe's difference", each[[1]][1] - each[[2]][1], limits, p, n)
})

recipe(function(row) row$analysis == "subgroup-heterogeneity", function(row, study) {
  measure <- sub("_chi_squared$", "", row$measure)
  all <- study$rows
  own <- all$analysis == "subgroup-difference" & all$measure == measure & all$first == row$first &
    all$among == row$among
  names <- c(all$group[own], reference_of(all$model[own][1], measure, row, study))
  alike(rows_by_group(names, measure, row, study), measure)
})

# An external cohort is a study of its own, whose patients are in another file.
recipe(function(row) startsWith(row$analysis, "external"), function(row, study) {
  cohort <- study$once(c("cohort", match(row$group, study$rows$group)), {
    all <- study$table("external-predictions.csv")
    open_study(study$folder, lapply(all, `[`, all$cohort == row$group), study$rows)
  })
  if (row$analysis != "external-patients") return(recompute(modifyList(row, list(analysis = "")), cohort))
  # The rows that were excluded are in no file.
  if (row$measure != "rows_read") recompute(modifyList(row, list(analysis = "flow", group = "")), cohort)
})
