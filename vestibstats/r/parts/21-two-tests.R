# ---- Two sets of calls. x holds both, first only, second only, neither.

SMALL_CELL <- 5 # below it the limits of kappa and AC1 are simulated, so they are not compared

tango <- function(x, row) PropCIs::scoreci.mp(x[3], x[2], sum(x), row$level)$conf.int

paired_difference <- function(x, row) {
  if (sum(x) == 0) return(not_estimable(0))
  methods <- strsplit(row$method, "; ", fixed = TRUE)[[1]]
  made <- switch(methods[1],
    tango = list("PropCIs::scoreci.mp", tango(x, row)),
    newcombe = list("epiR::epi.conf", limits_of(
      epiR::epi.conf(t(x), "prop.paired", conf.level = row$level)
    )),
    stop("unknown method")
  )
  test <- match.arg(methods[2], c("mid-p", "exact", "asymptotic"))
  table <- matrix(x, 2)
  p <- if (x[2] + x[3] == 0) 1 else if (test == "asymptotic") {
    mcnemar.test(table, correct = FALSE)$p.value
  } else if (!whole(x)) {
    min(1, 2 * upper_tail(max(x[2:3]), sum(x[2:3]), 0.5, mid = test == "mid-p"))
  } else {
    exact2x2::exact2x2(table, paired = TRUE, midp = test == "mid-p", conf.int = FALSE)$p.value
  }
  tester <- if (test == "asymptotic") "stats::mcnemar.test" else {
    if (whole(x)) "exact2x2::exact2x2" else "stats::pbeta"
  }
  found(paste0(made[[1]], ", ", tester), (x[2] - x[3]) / sum(x), made[[2]], p, sum(x))
}

# Newcombe's limits for a difference; each argument is an estimate and its two limits.
square_and_add <- function(first, second, correlation = 0) {
  u <- abs(first[2:3] - first[1])
  v <- abs(second[3:2] - second[1])
  first[1] - second[1] + c(-1, 1) * sqrt(pmax(u^2 + v^2 - 2 * correlation * u * v, 0))
}

# Kosinski 2013, in the paper's form. `right` and `wrong` count one kind of call.
predictive_difference <- function(right, wrong, row) {
  n <- sum(right, wrong)
  hits <- right[1] + right[2:3]
  calls <- hits + wrong[1] + wrong[2:3]
  if (any(calls == 0)) return(not_estimable(n))
  v <- hits / calls
  pooled <- sum(hits) / sum(calls)
  overlap <- (right[1] * (1 - pooled)^2 + wrong[1] * pooled^2) / sum(calls)
  statistic <- diff(v)^2 / ((pooled * (1 - pooled) - 2 * overlap) * sum(1 / calls))
  p <- if (v[1] == v[2]) 1 else pchisq(statistic, 1, lower.tail = FALSE)
  shared <- max(right[1] * prod(1 - v) + wrong[1] * prod(v) - 0.5, 0)
  correlation <- if (all(v > 0 & v < 1)) shared / sqrt(prod(calls * v * (1 - v))) else 0
  each <- lapply(1:2, function(i) proportion(hits[i], calls[i], row, "wilson")$values)
  limits <- square_and_add(each[[1]], each[[2]], correlation)
  found("base R: Kosinski's test", v[1] - v[2], limits, p, n)
}

youden_difference <- function(positives, negatives, row) {
  both <- list(positives, negatives)
  if (any(sapply(both, sum) == 0)) return(not_estimable(sum(positives, negatives)))
  each <- lapply(both, function(x) c((x[2] - x[3]) / sum(x), tango(x, row)))
  gap <- each[[1]][1] - each[[2]][1]
  variance <- sum(sapply(both, function(x) (x[2] + x[3]) / sum(x)^2))
  p <- if (variance == 0) 1 else pchisq(gap^2 / variance, 1, lower.tail = FALSE)
  limits <- square_and_add(each[[1]], each[[2]])
  found("PropCIs::scoreci.mp", gap, limits, p, sum(positives, negatives))
}

cohen_kappa <- function(x, row) {
  table <- matrix(x, 2, byrow = TRUE)
  if (any(c(rowSums(table), colSums(table)) == 0)) return(not_estimable(sum(x)))
  fit <- psych::cohen.kappa(table, alpha = 1 - row$level)
  if (min(x) < SMALL_CELL) return(estimate_only("psych::cohen.kappa", fit$kappa, sum(x)))
  p <- chisq.test(table, correct = FALSE)$p.value # in a 2x2 table, the test of kappa = 0
  found("psych::cohen.kappa", fit$kappa, fit$confid[1, c(1, 3)], p, sum(x))
}

# Gwet 2008, in the paper's form.
gwet_ac1 <- function(x, row) {
  if (sum(x) == 0) return(not_estimable(0))
  p <- x / sum(x)
  use <- p[1] + (p[2] + p[3]) / 2
  raw <- p[1] + p[4]
  chance <- 2 * use * (1 - use)
  ac1 <- (raw - chance) / (1 - chance)
  if (min(x) < SMALL_CELL) return(estimate_only("base R: Gwet's AC1", ac1, sum(x)))
  variance <- (
    raw * (1 - raw) - 4 * (1 - ac1) * (p[1] * (1 - use) + p[4] * use - raw * chance) +
      4 * (1 - ac1)^2 * (sum(p * c(1 - use, 0.5, 0.5, use)^2) - chance^2)
  ) / (sum(x) * (1 - chance)^2)
  limits <- pmax(-1, pmin(1, ac1 + c(-1, 1) * z_of(row) * sqrt(variance)))
  found("base R: Gwet's AC1", ac1, limits, n = sum(x))
}

# `everyone` includes the unlabelled patients.
two_tests <- function(positives, negatives, everyone, row) {
  x <- everyone
  n <- sum(x)
  rescaled <- function(k, n, f) {
    result <- proportion(k, n, row)
    result$values[1:3] <- f(result$values[1:3])
    result
  }
  specific <- function(both) rescaled(both, both + x[2] + x[3], function(p) 2 * p / (1 + p))
  switch(row$measure,
    sensitivity = paired_difference(positives, row),
    specificity = paired_difference(rev(negatives), row),
    sensitivity_first_only = count(positives[2], sum(positives)),
    sensitivity_second_only = count(positives[3], sum(positives)),
    specificity_first_only = count(negatives[3], sum(negatives)),
    specificity_second_only = count(negatives[2], sum(negatives)),
    ppv = predictive_difference(positives, negatives, row),
    npv = predictive_difference(rev(negatives), rev(positives), row),
    youden = youden_difference(positives, negatives, row),
    agreement = proportion(x[1] + x[4], n, row),
    positive_agreement = specific(x[1]),
    negative_agreement = specific(x[4]),
    pabak = rescaled(x[1] + x[4], n, function(p) 2 * p - 1),
    first_positive_rate = proportion(x[1] + x[2], n, row),
    second_positive_rate = proportion(x[1] + x[3], n, row),
    kappa = cohen_kappa(x, row),
    ac1 = gwet_ac1(x, row)
  )
}

recipe(function(row) row$second != "", from_tables(two_tests))
