# ---- Several rows for a patient. Counts are divided by a design effect, and variances multiplied.

PRIOR_PATIENTS <- 2 # the weight of the worst case, in which a patient's rows always agree

is_clustered <- function(study) "patient" %in% names(study$table())
patients_of <- function(study) {
  if (is_clustered(study)) study$column("patient") else seq_along(study$column("truth"))
}

trust_in <- function(contributions) {
  informative <- sum(contributions)^2 / sum(contributions^2)
  informative / (informative + PRIOR_PATIENTS)
}

# The sandwich variance over that of independent rows, moved towards the worst case if few count.
design_effect <- function(influence, patient) {
  if (!anyDuplicated(patient)) return(1)
  sums <- rowsum(cbind(1, influence, influence^2), patient)
  worst <- sum(sums[, 1]^2) / length(patient)
  if (max(abs(influence)) < 1e-8) return(worst)
  trust <- trust_in(sums[, 1] * sums[, 3])
  seen <- sum(sums[, 2]^2) / sum(sums[, 3])
  max((trust * sqrt(seen) + (1 - trust) * sqrt(worst))^2, 1 - trust)
}

mean_effect <- function(values, patient) { # NA leaves a row out
  known <- !is.na(values)
  design_effect(values[known] - mean(values[known]), patient[known])
}

class_influence <- function(values, case) {
  (values - ave(values, case)) / ifelse(case, mean(case), mean(!case))
}

# Of the cases and of the others. A patient with a row in each class ties the two together.
class_effects <- function(influence, case, patient) {
  if (all(case) || !any(case) || !anyDuplicated(patient)) return(c(1, 1))
  sums <- rowsum(cbind(influence * case, influence * !case), patient)
  shared <- sum(sums[, 1] * sums[, 2])
  overlap <- if (shared == 0) 1 else 1 + 2 * shared / sum(sums^2) * trust_in(rowSums(sums^2))
  overlap * sapply(list(case, !case), function(own) design_effect(influence[own], patient[own]))
}

# How a function of a table's shares moves as they shift towards each cell.
cell_influence <- function(statistic, x) {
  p <- x / sum(x)
  sapply(1:4, function(cell) Im(statistic(p + 1e-20i * ((1:4 == cell) - p))) * 1e20)
}

# What divides tp, fp, fn and tn. `cell` is each row's place among them.
one_test_effect <- function(x, cell, patient, row) {
  of_mean <- function(...) mean_effect(c(...)[cell], patient)
  case <- cell %% 2 == 1
  of_rates <- function(weights) { # how far the statistic moves with each class's positive rate
    moves <- class_influence(as.numeric(cell <= 2), case) * ifelse(case, weights[1], -weights[2])
    rep(class_effects(moves, case, patient), 2)
  }
  of_f <- function(beta) {
    f <- f_value(x, beta)
    if (is.na(f)) 1 else of_mean(1 - f, -f / (1 + beta^2), -f * beta^2 / (1 + beta^2), NA)
  }
  sizes <- x[1:2] + x[3:4]
  switch(row$measure,
    sensitivity = of_mean(1, NA, 0, NA), specificity = of_mean(NA, 0, NA, 1),
    accuracy = , weighted_recall = of_mean(1, 0, 0, 1),
    ppv = of_mean(1, 0, NA, NA), npv = of_mean(NA, NA, 0, 1),
    lr_positive = , ppv_at_prevalence = of_rates(sizes / pmax(x[1:2], 1)),
    lr_negative = , npv_at_prevalence = of_rates(sizes / pmax(x[3:4], 1)),
    youden = of_rates(c(1, 1)), f1 = of_f(1), f2 = of_f(2), 1
  )
}

# What divides the tables of the cases, of the others and of everyone.
two_test_effects <- function(first, second, truth, patient, row) {
  cell <- 4 - 2 * first - second
  of_mean <- function(...) mean_effect(c(...)[cell], patient)
  of_class <- function(label) mean_effect(ifelse(truth == label, first - second, NA), patient)
  of_predictive <- function(label) {
    pulls <- lapply(list(first == label, second == label), function(made) {
      made * ((truth == label) - mean(truth[made] == label)) / mean(made)
    })
    mean_effect(ifelse(first == label | second == label, pulls[[1]] - pulls[[2]], NA), patient)
  }
  beyond_chance <- function(chance) {
    statistic <- function(p) (p[1] + p[4] - chance(p)) / (1 - chance(p))
    of_mean(cell_influence(statistic, cross(first, second)))
  }
  gains <- function() class_influence((first - second) * (2 * truth - 1), truth == 1)
  rep_len(switch(row$measure,
    sensitivity = of_class(1), specificity = of_class(0),
    ppv = of_predictive(1), npv = of_predictive(0),
    youden = class_effects(gains(), truth == 1, patient),
    agreement = , pabak = of_mean(1, 0, 0, 1),
    positive_agreement = of_mean(1, 0, 0, NA), negative_agreement = of_mean(NA, 0, 0, 1),
    first_positive_rate = of_mean(1, 1, 0, 0), second_positive_rate = of_mean(1, 0, 1, 0),
    kappa = beyond_chance(function(p) sum(p[1:2]) * sum(p[c(1, 3)]) + sum(p[3:4]) * sum(p[c(2, 4)])),
    ac1 = beyond_chance(function(p) (1 - (p[1] - p[4])^2) / 2),
    1
  ), 3)
}

# The limits and P value of `divided`, with the counts of `plain`.
with_counts <- function(divided, plain) {
  divided$values[c("n", "k")] <- plain$values[c("n", "k")]
  if (divided$by != plain$by || !identical(divided$values, plain$values)) {
    divided$by <- paste("Design effect, then", divided$by)
  }
  divided
}

# For `from_tables`: the formula at the counts divided by their design effects.
clustered_tables <- function(formula, tables, plain, row, study) {
  who <- members(row, study)
  calls <- lapply(columns_of(row), function(name) study$column(name)[who])
  truth <- study$column("truth")[who]
  kept <- complete.cases(calls)
  calls <- lapply(calls, `[`, kept)
  patient <- study$column("patient")[who][kept]
  effects <- if (length(calls) == 1) {
    list(one_test_effect(tables[[1]], 4 - 2 * calls[[1]] - truth[kept], patient, row))
  } else {
    two_test_effects(calls[[1]], calls[[2]], truth[kept], patient, row)
  }
  with_counts(do.call(formula, c(Map(`/`, tables, effects), list(row))), plain)
}

# The share of the rows at `who` that are hits.
share_among <- function(hits, who, study, row, method = row$method) {
  plain <- proportion(sum(hits), length(hits), row, method)
  effect <- mean_effect(as.numeric(hits), patients_of(study)[who])
  if (effect == 1) return(plain)
  with_counts(proportion(sum(hits) / effect, length(hits) / effect, row, method), plain)
}

# ---- Scores, where patients have several rows

placements <- function(case, score) {
  outscored <- rank(score) - ave(score, case, FUN = rank)
  ifelse(case, outscored / sum(!case), 1 - outscored / sum(case))
}

calibration_influence <- function(truth, risk, slope) {
  x <- qlogis(risk)
  model <- if (slope) truth ~ x else truth ~ offset(x)
  p <- fitted(glm(model, binomial, control = list(epsilon = 1e-12, maxit = 100)))
  if (slope) (truth - p) * (x - weighted.mean(x, p * (1 - p))) else truth - p
}

# `plain` took the rows as independent.
clustered_scores <- function(plain, truth, scores, patient, row) {
  v <- plain$values
  if (!anyDuplicated(patient) || is.na(v[2])) return(plain)
  case <- truth == 1
  revised <- function(limits, p = NA) {
    found(paste("Design effect, then", plain$by), v[1], limits, p, v[["n"]])
  }
  on_logits <- function(effect) plogis(qlogis(v[1]) + diff(qlogis(v[2:3])) / 2 * c(-1, 1) * sqrt(effect))
  wald <- function(error, ideal, bound = Inf) {
    limits <- pmax(-bound, pmin(bound, v[1] + c(-1, 1) * z_of(row) * error))
    revised(limits, 2 * pnorm(-abs(v[1] - ideal) / error))
  }
  if (row$measure == "brier") return(revised(on_logits(mean_effect((truth - scores[[1]])^2, patient))))
  if (row$measure != "auc") {
    slope <- row$measure == "slope"
    effect <- design_effect(calibration_influence(truth, scores[[1]], slope), patient)
    return(wald(diff(v[2:3]) / 2 / z_of(row) * sqrt(effect), slope))
  }
  smaller <- min(sapply(split(patient, case), function(own) {
    length(own) / design_effect(0 * own, own)
  }))
  if (length(scores) == 1 && v[1] %in% 0:1) {
    bound <- ((1 - row$level) / 2)^(1 / smaller)
    return(revised(if (v[1] == 1) c(bound, 1) else c(0, 1 - bound)))
  }
  if (smaller == 1) return(revised(c(NA, NA)))
  placed <- Reduce(`-`, lapply(scores, placements, case = case))
  effect <- design_effect(class_influence(placed, case), patient)
  if (length(scores) == 1) return(revised(on_logits(effect)))
  wald(sqrt(effect * sum(tapply(placed, case, function(own) var(own) / length(own)))), 0, 1)
}

recipe(function(row) row$measure == "distinct_patients", function(row, study) {
  truth <- study$column("truth")
  own <- if (row$first != "") !is.na(truth + study$column(row$first)) else {
    if (row$model == "unlabelled") is.na(truth) else POPULATIONS[[row$model]](study)
  }
  count(length(unique(patients_of(study)[own])), NA)
})
