# ---- Scores

curve <- function(truth, score) { # ranks, because pROC refuses an infinite score
  pROC::roc(truth, rank(score), levels = 0:1, direction = "<", quiet = TRUE)
}

auc <- function(truth, score, row) {
  n <- length(truth)
  smaller <- min(sum(truth), n - sum(truth))
  if (smaller == 0) return(not_estimable(n))
  fit <- curve(truth, score)
  area <- as.numeric(fit$auc)
  bound <- ((1 - row$level) / 2)^(1 / smaller)
  limits <- if (min(fit$cases) > max(fit$controls)) {
    c(bound, 1)
  } else if (max(fit$cases) < min(fit$controls)) {
    c(0, 1 - bound)
  } else if (smaller == 1 || all(score == score[1])) {
    c(NA, NA)
  } else {
    error <- sqrt(pROC::var(fit, method = "delong")) / (area * (1 - area))
    plogis(qlogis(area) + c(-1, 1) * z_of(row) * error)
  }
  found("pROC::roc, pROC::var", area, limits, n = n)
}

auc_difference <- function(truth, first, second, row) {
  n <- length(truth)
  smaller <- min(sum(truth), n - sum(truth))
  if (smaller == 0) return(not_estimable(n))
  fits <- list(curve(truth, first), curve(truth, second))
  gap <- as.numeric(fits[[1]]$auc) - as.numeric(fits[[2]]$auc)
  if (smaller == 1) return(found("pROC::roc", gap, n = n))
  # The variance is zero if, within each class, every patient gains as many pairs as the others.
  outscored <- function(score) rank(score) - ave(score, truth, FUN = rank)
  gain <- outscored(first) - outscored(second)
  if (all(gain == ave(gain, truth, FUN = function(g) g[1]))) {
    return(found("pROC::roc", gap, p = if (gain[1] == 0) 1 else NA, n = n))
  }
  test <- pROC::roc.test(fits[[1]], fits[[2]], "delong", paired = TRUE, conf.level = row$level)
  found("pROC::roc.test", gap, pmax(-1, pmin(1, test$conf.int)), test$p.value, n)
}

# The slope of the outcome on the predicted log odds, or the intercept with that slope held at 1.
calibration <- function(truth, risk, row) {
  n <- length(truth)
  slope <- row$measure == "slope"
  if (length(unique(truth)) < 2 || any(risk %in% 0:1)) return(not_estimable(n))
  spans <- sapply(split(risk, truth), range)
  if (slope && (diff(range(risk)) < 1e-12 || any(spans[1, ] >= rev(spans[2, ])))) {
    return(not_estimable(n)) # the risks are constant, or separate the classes
  }
  model <- if (slope) truth ~ qlogis(risk) else truth ~ offset(qlogis(risk))
  # Left to find its own start, glm diverges on an offset of extreme risks.
  start <- if (slope) coef(glm(model, binomial, control = list(epsilon = 1e-12, maxit = 100))) else {
    solve_for(function(shift) sum(plogis(qlogis(risk) + shift) - truth), -1000, 1000)
  }
  # Fitted again, because glm takes its standard errors from the step before the last.
  term <- coef(summary(glm(model, binomial, start = start)))[1 + slope, ]
  p <- 2 * pnorm(-abs(term[1] - slope) / term[2])
  found("stats::glm", term[1], term[1] + c(-1, 1) * z_of(row) * term[2], p, n)
}

brier <- function(truth, risk, row) {
  n <- length(truth)
  if (n == 0) return(not_estimable(0))
  errors <- (truth - risk)^2
  mean <- mean(errors)
  error <- if (diff(range(errors)) < 1e-12) NA else sd(errors) / sqrt(n) / (mean * (1 - mean))
  found("base R: Brier score", mean, plogis(qlogis(mean) + c(-1, 1) * z_of(row) * error), n = n)
}

recipe(
  function(row) row$first != "" && row$measure %in% c("auc", "slope", "intercept", "brier"),
  function(row, study) {
    formula <- switch(row$measure,
      auc = if (row$second == "") auc else auc_difference, brier = brier, calibration
    )
    own <- scored(row, study)
    plain <- do.call(formula, c(list(own$truth), own$scores, list(row)))
    clustered_scores(plain, own$truth, own$scores, patients_of(study)[own$who], row)
  }
)
