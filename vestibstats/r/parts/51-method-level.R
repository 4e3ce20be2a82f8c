# ---- The method level, from resamples.csv

# One model's calls, ranks and parts in the repeats and in the halvings, as rows by rounds.
resampled <- function(name, study) {
  column <- function(name) study$column(name, "resamples.csv")
  has <- function(name) name %in% names(study$table("resamples.csv"))
  first <- which(column("repeat") == 1)
  rounds <- function(kind) {
    rows <- which(!is.na(column(kind)))
    read <- function(name) matrix(column(name)[rows], length(first))
    rank <- paste0(name, ":rank")
    list(calls = read(name), scores = read(if (has(rank)) rank else name), parts = read("part"))
  }
  list(
    positive = column("truth")[first] == 1,
    patient = column(if (has("patient")) "patient" else "row")[first],
    repeats = rounds("repeat"), halvings = rounds("halving")
  )
}

# Without the calls that the other did not make. Its first repeat stands in for a round it lacks.
called_by <- function(one, other) {
  for (kind in c("repeats", "halvings")) {
    absent <- is.na(other[[kind]]$calls)
    absent[, colSums(!absent) == 0] <- is.na(other$repeats$calls[, 1])
    one[[kind]]$calls[absent] <- one[[kind]]$scores[absent] <- NA
  }
  one
}

terms_of <- function(measure, positive, rounds) {
  if (measure == "auc") return(ordered_pairs(positive, rounds$scores, rounds$parts))
  among <- if (measure == "specificity") !positive else positive
  made <- !is.na(rounds$calls)
  below <- made & among
  above <- below & rounds$calls == positive
  if (measure == "f2") below <- 0.8 * below + 0.2 * (made & rounds$calls == 1)
  list(above = above + 0, below = below + 0, classes = list(among), rows_a_term = 1)
}

# Each row's influence within its round, given the measure in the row's `part` of that round.
in_round <- function(terms, values, part) {
  values[is.na(values)] <- 0
  weights <- terms$rows_a_term / colSums(terms$below)
  (terms$above - values[part] * terms$below) * rep(weights, each = nrow(terms$below))
}

part_sums <- function(values, within) { # as parts by rounds
  do.call(rbind, lapply(within, function(part) colSums(values * part)))
}

# A measure averaged over the repeats. A `gap` is the difference between a pair of halves that
# their rows' influences leave unexplained, scaled to the whole cohort.
mean_of <- function(measure, model) {
  folds <- terms_of(measure, model$positive, model$repeats)
  halves <- terms_of(measure, model$positive, model$halvings)
  own <- ratio_of(folds, model$patient)
  parts <- model$halvings$parts
  count <- 2 * ceiling(max(parts) / 2)
  within <- lapply(seq_len(count), `==`, parts)
  seen <- part_sums(halves$above, within) / part_sums(halves$below, within)
  left <- seen - count * part_sums(own$influence, within)
  in_folds <- lapply(seq_len(max(model$repeats$parts)), `==`, model$repeats$parts)
  c(own, list(
    by_fold = if (count <= 2) matrix(0, 0, 0) else {
      part_sums(folds$above, in_folds) / part_sums(folds$below, in_folds)
    },
    in_halves = sum(halves$above) / sum(halves$below),
    most = own$rows * switch(measure,
      f2 = 2, auc = min(4, 3 / (8 * own$estimate * (1 - own$estimate))), 1
    ),
    gaps = (left[c(TRUE, FALSE)] - left[c(FALSE, TRUE)]) / sqrt(2 * count),
    by_repeat = in_round(folds, colSums(folds$above) / colSums(folds$below), c(col(folds$above))),
    by_halving = in_round(halves, seen, c(parts + count * (col(parts) - 1)))
  ))
}

LINEAR <- c("gaps", "by_repeat", "by_halving", "by_fold")
mean_minus <- function(one, other) modifyList(minus(one, other), Map(`-`, one[LINEAR], other[LINEAR]))
complement <- function(own) {
  turned <- lapply(own[c("estimate", "in_halves")], function(share) 1 - share)
  modifyList(own, c(turned, lapply(own[c("influence", LINEAR)], `-`)))
}

mean_of_known <- function(values) if (all(is.na(values))) 0 else mean(values, na.rm = TRUE)
training_variance <- function(own) mean_of_known(own$gaps^2)

# In a cohort that was divided: what the folds differ by, beyond the patients scored in them.
fold_variance <- function(own) {
  between <- vapply(seq_len(ncol(own$by_fold)), function(round) {
    var(own$by_fold[, round], na.rm = TRUE) / sum(!is.na(own$by_fold[, round]))
  }, 0)
  max(mean_of_known(between) - patient_variance(own), 0) / max(sum(!is.na(between)), 1)
}

relative <- function(variance, share) {
  if (isTRUE(share * (1 - share) > NEGLIGIBLE)) variance / (share * (1 - share)) else 0
}

# Satterthwaite's degrees of freedom, where only the training variance is uncertain.
freedom <- function(own, known, training) {
  if (training > NEGLIGIBLE) sum(!is.na(own$gaps)) * (1 + known / training)^2 else Inf
}

# From here on, a result is the estimate and its two limits.
share_of <- function(own, level) {
  if (own$size == 0) return(rep(NA, 3))
  scoring <- 1 / min(effective_size(own, patient_variance(own)), own$most)
  training <- relative(training_variance(own), own$in_halves) +
    relative(fold_variance(own), own$estimate)
  t <- qt((1 + level) / 2, freedom(own, scoring, training))
  c(own$estimate, wilson_at(own$estimate, 1 / (scoring + training), t))
}

correlation_of <- function(one, other) {
  v <- sapply(list(one, other, mean_minus(one, other)), function(own) {
    patient_variance(own) + training_variance(own) + fold_variance(own)
  })
  if (min(v[1:2]) < NEGLIGIBLE) return(0)
  max(-1, min(1, (v[1] + v[2] - v[3]) / (2 * sqrt(v[1] * v[2]))))
}

# At the true predictive value v, right * prior * (1 - v) equals wrong * (1 - prior) * v.
by_bayes <- function(right, wrong, correlation, prior) {
  estimate <- prior * right[1] / (prior * right[1] + (1 - prior) * wrong[1])
  if (is.na(estimate)) return(rep(NA, 3))
  start <- min(max(estimate, 1e-12), 1 - 1e-12)
  c(estimate, sapply(0:1, function(side) {
    excess <- function(v) {
      square_and_add(right * prior * (1 - v), wrong * (1 - prior) * v, correlation)[side + 1]
    }
    crosses <- estimate != side && excess(start) * excess(side) < 0
    if (crosses) solve_for(excess, min(start, side), max(start, side)) else side
  }))
}

# `get` gives one model's mean of a measure.
method_estimate <- function(get, row) {
  if (row$measure %in% c("sensitivity", "specificity", "f2", "auc")) {
    return(share_of(get(row$measure), row$level))
  }
  negative <- row$measure == "npv_at_prevalence"
  own <- get(if (negative) "specificity" else "sensitivity")
  other <- complement(get(if (negative) "sensitivity" else "specificity"))
  right <- share_of(own, row$level)
  wrong <- share_of(other, row$level)
  if (anyNA(c(right, wrong))) return(rep(NA, 3))
  correlation <- correlation_of(own, other)
  if (row$measure == "youden") {
    return(c(right[1] - wrong[1], pmax(-1, pmin(1, square_and_add(right, wrong, correlation)))))
  }
  by_bayes(right, wrong, correlation, if (negative) 1 - row$prevalence else row$prevalence)
}

# The estimate, its limits and the P value.
method_difference <- function(first, second, gain, row) {
  unseen <- 2 * ((if (row$measure == "auc") 0.1 else 1) / (gain$size + 2))^2
  scoring <- patient_variance(gain) + unseen
  a_round <- function(influence) mean_of_known(colSums(influence^2)) + unseen
  training <- training_variance(gain) * min(a_round(gain$by_repeat) / a_round(gain$by_halving), 1)
  training <- training + fold_variance(gain)
  df <- freedom(gain, scoring, training)
  t <- qt((1 + row$level) / 2, df)
  estimate <- first[1] - second[1]
  implied <- abs(first[2:3] - second[3:2] - estimate)
  reach <- pmin(t * sqrt(scoring + training), implied)
  p <- if (estimate == 0) 1 else 2 * pt(-abs(t * estimate / reach[1 + (estimate < 0)]), df)
  c(estimate, estimate + c(-1, 1) * reach, p)
}

# A model among the rows that any `other` called too, and a memory of its means.
remembered <- function(study, name, other = NULL) {
  study$once(c("method", study$position(c(name, other), "resamples.csv")), {
    if (is.null(other)) with_means(resampled(name, study)) else {
      whole <- remembered(study, name)
      shared <- called_by(whole, remembered(study, other))
      if (identical(shared, whole)) whole else with_means(shared)
    }
  })
}

with_means <- function(model) {
  once <- memory()
  model$mean <- function(measure) once(measure, mean_of(measure, model))
  model
}

method_level <- function(row, study) {
  by <- "base R: the method level"
  models <- if (row$second == "") list(remembered(study, row$first)) else {
    list(remembered(study, row$first, row$second), remembered(study, row$second, row$first))
  }
  getters <- lapply(models, `[[`, "mean")
  positive <- models[[1]]$positive
  among <- switch(row$measure, sensitivity = positive, specificity = !positive, TRUE)
  made <- !is.na(models[[1]]$repeats$calls)
  n <- round(sum(made & among) / max(sum(colSums(made) > 0), 1))
  each <- lapply(getters, method_estimate, row)
  if (anyNA(unlist(each))) return(not_estimable(n))
  if (length(each) == 1) return(found(by, each[[1]][1], each[[1]][2:3], n = n))
  gain_in <- function(measure) mean_minus(getters[[1]](measure), getters[[2]](measure))
  gain <- if (row$measure != "youden") gain_in(row$measure) else {
    mean_minus(gain_in("sensitivity"), complement(gain_in("specificity")))
  }
  own <- method_difference(each[[1]], each[[2]], gain, row)
  found(by, own[1], own[2:3], own[4], n)
}

recipe(function(row) row$first != "" && row$analysis == "method", method_level)

# The differences in the two rates, as errors in 1,000 patients and as the worst loss they allow.
recipe(function(row) row$first != "" && row$analysis == "verdict", function(row, study) {
  change <- function(rate) method_level(modifyList(row, list(measure = rate)), study)
  errors <- function(rate, share) {
    own <- change(rate)
    own$values[1:4] <- c(-1000 * share * own$values[c(1, 3, 2)], NA)
    own
  }
  switch(row$measure,
    missed_per_1000 = errors("sensitivity", row$prevalence),
    false_alarms_per_1000 = errors("specificity", 1 - row$prevalence),
    smallest_margin = {
      rates <- lapply(c("sensitivity", "specificity"), change)
      found(rates[[1]]$by, max(0, -sapply(rates, function(own) own$values[["conf_low"]])))
    }
  )
})
