# ---- The method level, from resamples.csv

# One model's calls, ranks and parts in the repeats and in the halvings, as rows by rounds.
resampled <- function(name, study) {
  column <- function(name) study$column(name, "resamples.csv")
  has <- function(name) name %in% names(study$table("resamples.csv"))
  first <- which(column("repeat") == 1)
  rounds <- function(kind) {
    read <- function(name) matrix(column(name)[!is.na(column(kind))], length(first))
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
  above <- made & among & rounds$calls == positive
  below <- made & among
  if (measure == "f2") below <- 0.8 * below + 0.2 * (made & rounds$calls == 1)
  list(above = above + 0, below = below + 0, classes = list(among), rows_a_term = 1)
}

mean_of <- function(measure, model) {
  own <- ratio_of(terms_of(measure, model$positive, model$repeats), model$patient)
  terms <- terms_of(measure, model$positive, model$halvings)
  own$gaps <- unlist(lapply(seq_len(ncol(terms$above)), function(round) {
    parts <- model$halvings$parts[, round]
    halves <- 2 * ceiling(max(parts) / 2)
    total <- function(values) tapply(values, factor(parts, seq_len(halves)), sum)
    left <- total(terms$above[, round]) / total(terms$below[, round]) - halves * total(own$influence)
    (left[c(TRUE, FALSE)] - left[c(FALSE, TRUE)]) / sqrt(2 * halves)
  }))
  own
}

mean_minus <- function(one, other) modifyList(minus(one, other), list(gaps = one$gaps - other$gaps))
complement <- function(own) {
  modifyList(own, list(estimate = 1 - own$estimate, influence = -own$influence, gaps = -own$gaps))
}
mean_variance <- function(own) {
  patient_variance(own) + if (all(is.na(own$gaps))) 0 else mean(own$gaps^2, na.rm = TRUE)
}
correlation_of <- function(one, other) {
  v <- sapply(list(one, other, mean_minus(one, other)), mean_variance)
  if (v[1] * v[2] == 0) 0 else max(-1, min(1, (v[1] + v[2] - v[3]) / (2 * sqrt(v[1] * v[2]))))
}
share_of <- function(own, z) c(own$estimate, effective_wilson(own, mean_variance(own), z))

# The estimate and its limits. `get` gives the model's mean of a measure.
method_estimate <- function(measure, get, prevalence, z) {
  if (measure %in% c("sensitivity", "specificity", "f2", "auc")) {
    return(if (is.na(get(measure)$estimate)) rep(NA, 3) else share_of(get(measure), z))
  }
  rates <- list(get("sensitivity"), get("specificity"))
  if (measure == "npv_at_prevalence") {
    rates <- rev(rates)
    prevalence <- 1 - prevalence
  }
  if (is.na(rates[[1]]$estimate + rates[[2]]$estimate)) return(rep(NA, 3))
  right <- share_of(rates[[1]], z)
  wrong <- share_of(complement(rates[[2]]), z)
  correlation <- correlation_of(rates[[1]], complement(rates[[2]]))
  if (measure == "youden") {
    return(c(right[1] - wrong[1], pmax(-1, pmin(1, square_and_add(right, wrong, correlation)))))
  }
  estimate <- prevalence * right[1] / (prevalence * right[1] + (1 - prevalence) * wrong[1])
  if (is.na(estimate)) return(rep(NA, 3))
  c(estimate, sapply(0:1, function(side) {
    excess <- function(v) {
      square_and_add(right * prevalence * (1 - v), wrong * (1 - prevalence) * v, correlation)[side + 1]
    }
    if (excess(estimate) * excess(side) < 0) solve_for(excess, min(estimate, side), max(estimate, side)) else side
  }))
}

method_level <- function(row, study) {
  by <- "base R: the method level"
  z <- z_of(row)
  columns <- columns_of(row)
  key <- c("method", study$position(columns, "resamples.csv"))
  models <- study$once(key, {
    both <- lapply(columns, resampled, study)
    if (length(both) == 1) both else Map(called_by, both, rev(both))
  })
  getters <- lapply(seq_along(models), function(i) {
    function(measure) study$once(c(key, "model", i, measure), mean_of(measure, models[[i]]))
  })
  positive <- models[[1]]$positive
  among <- switch(row$measure, sensitivity = positive, specificity = !positive, TRUE)
  made <- !is.na(models[[1]]$repeats$calls)
  n <- round(sum(made & among) / max(sum(colSums(made) > 0), 1))
  each <- lapply(getters, method_estimate, measure = row$measure, prevalence = row$prevalence, z = z)
  if (anyNA(unlist(each))) return(not_estimable(n))
  if (length(each) == 1) return(found(by, each[[1]][1], each[[1]][2:3], n = n))
  gain_in <- function(measure) mean_minus(getters[[1]](measure), getters[[2]](measure))
  gain <- if (row$measure != "youden") gain_in(row$measure) else {
    mean_minus(gain_in("sensitivity"), complement(gain_in("specificity")))
  }
  estimate <- each[[1]][1] - each[[2]][1]
  error <- sqrt(mean_variance(gain) + (if (row$measure == "auc") 0.1 else 2) / (gain$size + 2)^2)
  implied <- each[[1]][2:3] - each[[2]][3:2]
  limits <- c(max(estimate - z * error, implied[1]), min(estimate + z * error, implied[2]))
  found(by, estimate, limits, 2 * pnorm(-abs(estimate) / error), n)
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
