# ---- The average site, and a new one

QUANTILES <- 100
FEWEST_FOR_SLOPE <- 20 # of each class

# How far a new site may lie from the average, over the plausible variances between sites.
new_site <- function(y, v, level) {
  squares <- function(tau2) sum((y - weighted.mean(y, 1 / (v + tau2)))^2 / (v + tau2))
  between <- sapply(qchisq((1:QUANTILES - 0.5) / QUANTILES, length(y) - 1), function(target) {
    if (squares(0) <= target) return(0)
    solve_for(function(tau2) squares(tau2) - target, 0, sum((y - mean(y))^2) / target)
  })
  spreads <- sqrt(between + sapply(between, function(tau2) 1 / sum(1 / (v + tau2))))
  solve_for(function(reach) mean(pnorm(reach / spreads)) - (1 + level) / 2, 0, 20 * max(spreads))
}

calibration_by_site <- function(groups, row) {
  if (row$measure == "slope") {
    groups <- Filter(function(own) min(sum(own$truth), sum(!own$truth)) >= FEWEST_FOR_SLOPE, groups)
  }
  fits <- lapply(groups, function(own) {
    plain <- calibration(own$truth, own$values, row)
    clustered_scores(plain, own$truth, list(own$values), own$patient, row)$values
  })
  fits <- Filter(function(fit) !is.na(fit[2]), fits)
  part <- function(name) vapply(fits, `[[`, 0, name)
  size <- (z_of(row) / (part("estimate") - part("conf_low")))^2
  list(value = part("estimate"), size = size, n = sum(part("n")))
}

# DerSimonian and Laird's average, with Knapp and Hartung's variance where that is the larger.
recipe(function(row) row$analysis %in% c("site-summary", "site-prediction"), function(row, study) {
  by <- "base R: random effects"
  share <- !row$measure %in% c("slope", "intercept")
  groups <- rows_by_group(groups_in("site", row$measure, row, study), row$measure, row, study)
  own <- if (share) as_proportions(groups, row$measure) else calibration_by_site(groups, row)
  y <- own$value
  k <- length(y)
  if (k < 2) return(not_estimable(own$n))
  average <- weighted.mean(y, own$size)
  v <- (if (share) average * (1 - average) else 1) / own$size
  t <- qt((1 + row$level) / 2, k - 1)
  reach <- 0
  if (any(v > 0)) {
    tau2 <- max(0, (sum((y - average)^2 / v) - k + 1) / (sum(1 / v) - sum(1 / v^2) / sum(1 / v)))
    w <- 1 / (v + tau2)
    average <- weighted.mean(y, w)
    reach <- t * sqrt(max(1, sum(w * (y - average)^2) / (k - 1)) / sum(w))
  }
  if (row$analysis == "site-prediction") {
    if (k == 2) return(found(by, average, n = own$n))
    if (any(v > 0)) reach <- max(sqrt(reach^2 + t^2 * tau2), new_site(y, v, row$level))
  }
  limits <- if (!share) average + c(-1, 1) * reach else {
    effective_wilson(list(estimate = average, size = sum(own$size)), (reach / t)^2, t)
  }
  found(by, average, limits, n = own$n)
})
