# ---- Measures that are a ratio of two sums over the rows

# `terms` has matrices `above` and `below`, of rows by rounds; the `classes` whose sizes limit the
# precision; and `rows_a_term`. To first order, the ratio's error is the sum of the influences.
ratio_of <- function(terms, patient) {
  above <- rowSums(terms$above)
  below <- rowSums(terms$below)
  estimate <- sum(above) / sum(below)
  counted <- lapply(terms$classes, function(own) patient[own & below > 0])
  list(
    estimate = estimate, influence = terms$rows_a_term * (above - estimate * below) / sum(below),
    patient = patient, size = min(lengths(lapply(counted, unique))), rows = min(lengths(counted))
  )
}

minus <- function(one, other) {
  one$estimate <- one$estimate - other$estimate
  one$influence <- one$influence - other$influence
  one$size <- min(one$size, other$size)
  one
}

patient_variance <- function(ratio) {
  by_patient <- ratio$influence
  if (anyDuplicated(ratio$patient)) by_patient <- rowsum(by_patient, ratio$patient, reorder = FALSE)
  sum(by_patient^2) * ratio$size / max(ratio$size - 1, 1)
}

NEGLIGIBLE <- 1e-20 # a variance below this is rounding error

# The number of patients for which a plain share has this variance.
effective_size <- function(ratio, variance) {
  spread <- ratio$estimate * (1 - ratio$estimate)
  if (min(spread, variance) > NEGLIGIBLE) spread / variance else ratio$size
}

wilson_at <- function(p, n, z) {
  (p + z^2 / (2 * n) + c(-1, 1) * z * sqrt(p * (1 - p) / n + z^2 / (4 * n^2))) / (1 + z^2 / n)
}

effective_wilson <- function(ratio, variance, z) {
  wilson_at(ratio$estimate, effective_size(ratio, variance), z)
}

# ---- The AUC from pairs within a fold

changes <- function(sorted) c(TRUE, sorted[-1] != sorted[-length(sorted)])

# Each row's rightly ordered pairs with the other class in its fold, out of all of them.
ordered_pairs <- function(positive, scores, parts) {
  above <- below <- array(0, dim(scores))
  for (round in seq_len(ncol(scores))) {
    rows <- order(parts[, round], scores[, round], na.last = NA, method = "radix")
    if (!length(rows)) next
    new_fold <- changes(parts[rows, round])
    fold <- cumsum(new_fold)
    tie <- cumsum(new_fold | changes(scores[rows, round]))
    case <- positive[rows]
    for (own in list(case, !case)) {
      in_fold <- tabulate(fold[!own], max(fold))
      in_tie <- tabulate(tie[!own], max(tie))
      lower <- (cumsum(in_tie) - in_tie / 2)[tie[own]] - (cumsum(in_fold) - in_fold)[fold[own]]
      above[rows[own], round] <- lower
      below[rows[own], round] <- in_fold[fold[own]]
    }
  }
  above[!positive, ] <- below[!positive, ] - above[!positive, ] # a non-case should score lower
  list(above = above, below = below, classes = list(positive, !positive), rows_a_term = 2)
}

fold_auc <- function(truth, scores, fold, patient, row) {
  by <- "base R: AUC within folds"
  n <- length(truth)
  areas <- lapply(scores, function(own) {
    ratio_of(ordered_pairs(truth == 1, as.matrix(own), as.matrix(fold)), patient)
  })
  own <- Reduce(minus, areas)
  if (is.na(own$estimate)) return(not_estimable(n))
  independent <- patient_variance(modifyList(own, list(patient = seq_along(patient))))
  variance <- independent * design_effect(own$influence, patient)
  if (length(areas) == 1) {
    return(found(by, own$estimate, effective_wilson(own, variance, z_of(row)), n = n))
  }
  if (variance < NEGLIGIBLE) {
    return(found(by, own$estimate, p = if (own$estimate == 0) 1 else NA, n = n))
  }
  limits <- pmax(-1, pmin(1, own$estimate + c(-1, 1) * z_of(row) * sqrt(variance)))
  found(by, own$estimate, limits, 2 * pnorm(-abs(own$estimate) / sqrt(variance)), n)
}

recipe(function(row) row$first != "" && row$method == "within-fold", function(row, study) {
  own <- scored(row, study)
  fold_auc(own$truth, own$scores, study$column("fold")[own$who], patients_of(study)[own$who], row)
})
