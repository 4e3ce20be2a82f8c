# ---- One set of calls. x holds tp, fp, fn, tn.

# Counts are fractions once a design effect has divided them.
whole <- function(counts) all(counts == round(counts))
upper_tail <- function(k, n, p, mid) { # the binomial P(X >= k); with `mid`, half of P(X = k)
  at_least <- pbeta(p, k, n - k + 1)
  if (mid) (at_least + if (k < n) pbeta(p, k + 1, n - k) else 0) / 2 else at_least
}

proportion <- function(k, n, row, method = row$method) {
  if (n == 0) return(not_estimable(0, k))
  tail <- (1 - row$level) / 2
  mid_p <- function(k) {
    if (k == 0) return(0)
    solve_for(function(p) upper_tail(k, n, p, mid = TRUE) - tail, 0, 1)
  }
  made <- switch(method,
    "wilson" = list("epiR::epi.conf", limits_of(
      epiR::epi.conf(cbind(k, n - k), "prop.single", conf.level = row$level)
    )),
    "clopper-pearson" = if (!whole(c(k, n))) list(
      "stats::qbeta", qbeta(c(tail, 1 - tail), k + 0:1, n - k + 1:0)
    ) else list(
      "stats::binom.test", binom.test(k, n, conf.level = row$level)$conf.int
    ),
    "jeffreys" = list("stats::qbeta", ifelse(
      c(k == 0, k == n), 0:1, qbeta(c(tail, 1 - tail), k + 0.5, n - k + 0.5)
    )),
    "mid-p" = list("stats::pbeta", c(mid_p(k), 1 - mid_p(n - k))), # PropCIs keeps four digits
    stop("unknown method")
  )
  found(made[[1]], k / n, made[[2]], n = n, k = k)
}

# Pearson's test of the two rates, inverted; the fit under each ratio is a numerical search.
koopman <- function(x, ratio, row) {
  excess <- function(log_ratio) {
    scale <- exp(pmin(0, c(log_ratio, -log_ratio))) # the two rates, when the larger is 1
    top <- maximise(function(s) sum(x[1:2]) / s - sum(x[3:4] * scale / (1 - s * scale)))
    pearson_excess(x, (x[1:2] + x[3:4]) * c(top * scale, 1 - top * scale), row)
  }
  start <- max(-30, min(30, log(ratio)))
  c(
    if (x[1] == 0) 0 else exp(solve_for(excess, -30, start)),
    if (x[2] == 0) Inf else exp(solve_for(excess, start, 30))
  )
}

# The likelihood ratio of a positive call; the caller rearranges x for a negative one.
likelihood_ratio <- function(x, row, method = row$method) {
  sizes <- x[1:2] + x[3:4]
  if (any(sizes == 0) || x[1] + x[2] == 0) return(not_estimable(sum(x)))
  ratio <- (x[1] / sizes[1]) / (x[2] / sizes[2])
  if (method == "koopman") {
    # PropCIs loses digits in lopsided tables, so it stands only where it solves the equation.
    solved <- koopman(x, ratio, row)
    packaged <- if (min(x) > 0) {
      PropCIs::riskscoreci(x[1], sizes[1], x[2], sizes[2], row$level)$conf.int
    }
    if (length(packaged) && isTRUE(all(abs(packaged / solved - 1) < TOLERANCE / 10))) {
      return(found("PropCIs::riskscoreci", ratio, packaged, n = sum(x)))
    }
    return(found("base R: Koopman's interval", ratio, solved, n = sum(x)))
  }
  stopifnot(method == "log")
  if (any(x[1:2] == 0) || x[3] + x[4] == 0) return(found("base R: counts", ratio, n = sum(x)))
  detail <- epiR::epi.tests(x, conf.level = row$level)$detail
  found("epiR::epi.tests", ratio, limits_of(detail[detail$statistic == "lr.pos", ]), n = sum(x))
}

at_prevalence <- function(x, prevalence, row) {
  result <- likelihood_ratio(x, row, "log") # on the logit scale, this is Mercaldo's interval
  if (is.na(result$values["conf_low"])) result <- likelihood_ratio(x, row, "koopman")
  result$values[1:3] <- plogis(qlogis(prevalence) + log(result$values[1:3]))
  result
}

youden <- function(x, row) {
  if (any(x[1:2] + x[3:4] == 0)) return(not_estimable(sum(x)))
  fit <- epiR::epi.conf(t(x[c(1, 3, 2, 4)]), "prop.unpaired", conf.level = row$level)
  found("epiR::epi.conf", fit$est, limits_of(fit), n = sum(x))
}

f_value <- function(x, beta) (1 + beta^2) * x[1] / ((1 + beta^2) * x[1] + x[2] + beta^2 * x[3])

# Pearson's test of (tp, fp, fn), inverted. The fit under each F is a numerical search over
# the share of the errors that are misses.
f_score <- function(x, beta, row) {
  if (x[1] + x[3] == 0) return(not_estimable(sum(x)))
  seen <- x[1:3]
  excess <- function(f) {
    odds <- f / (1 - f) / (1 + beta^2)
    cells <- function(s) c(odds * (1 - s + beta^2 * s), 1 - s, s)
    slope <- function(s) {
      change <- c(odds * (beta^2 - 1), -1, 1)
      sum(seen * change / cells(s)) - sum(seen) * sum(change) / sum(cells(s))
    }
    fitted <- cells(maximise(slope))
    pearson_excess(seen, sum(seen) * fitted / sum(fitted), row)
  }
  f <- f_value(x, beta)
  edge <- 1e-12
  low <- if (f == 0) 0 else solve_for(excess, edge, min(f, 1 - edge))
  high <- if (f == 1) 1 else solve_for(excess, max(f, edge), 1 - edge)
  found("base R: score interval of F", f, c(low, high), n = sum(x))
}

class_weighted <- function(x, beta) {
  sizes <- x[1:2] + x[3:4]
  value <- weighted.mean(c(f_value(x, beta), f_value(rev(x), beta)), sizes)
  if (any(sizes == 0) || is.na(value)) return(not_estimable(sum(x)))
  estimate_only("stats::weighted.mean", value, sum(x))
}

one_test <- function(x, row) {
  n <- sum(x)
  switch(row$measure,
    tp = count(x[1], n), fp = count(x[2], n), fn = count(x[3], n), tn = count(x[4], n),
    sensitivity = proportion(x[1], x[1] + x[3], row),
    specificity = proportion(x[4], x[2] + x[4], row),
    accuracy = , weighted_recall = proportion(x[1] + x[4], n, row),
    ppv = proportion(x[1], x[1] + x[2], row),
    npv = proportion(x[4], x[3] + x[4], row),
    ppv_at_prevalence = at_prevalence(x, row$prevalence, row),
    npv_at_prevalence = at_prevalence(rev(x), 1 - row$prevalence, row),
    lr_positive = likelihood_ratio(x, row),
    lr_negative = likelihood_ratio(x[c(3, 4, 1, 2)], row),
    youden = youden(x, row),
    f1 = f_score(x, 1, row), f2 = f_score(x, 2, row),
    weighted_precision = class_weighted(x, 0), weighted_f2 = class_weighted(x, 2)
  )
}

recipe(function(row) row$first != "" && row$second == "", from_tables(one_test))

# Shares of a whole class, with or without a call.
recipe(
  function(row) row$first != "" && row$measure %in% c("detected", "cleared", "false_alarms"),
  function(row, study) {
    who <- members(row, study)
    share_among(study$column(row$first)[who] %in% (row$measure != "cleared"), who, study, row)
  }
)
