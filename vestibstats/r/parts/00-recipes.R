# Recompute estimates.csv from predictions.csv and resamples.csv, in R alone.
#
#   Rscript verify.R [FOLDER]      by default, the folder that holds this file
#
# It prints the main tables and the comparison, and exits with status 1 on a disagreement.
# It needs epiR, exact2x2, pROC, PropCIs and psych. In a session, source() this file and call
# compare(FOLDER). Text from the files is only ever matched and printed, never evaluated.
#
# A row's recipe is its `measure`, `method` and `level`, the columns that hold its calls (`first`,
# `second`), and its patients (`among`, `group`).

PACKAGES <- c("epiR", "exact2x2", "pROC", "PropCIs", "psych")
KEY <- c("analysis", "model", "test", "measure", "group")
PARTS <- c("estimate", "conf_low", "conf_high", "p_value", "n", "k", "p_adjusted")
TOLERANCE <- 1e-6 # absolute, or relative for values above 1

# ---- Recipes. Each section below adds its own, and the last one that applies to a row is used.

RECIPES <- new.env()

# `applies(row)` says whether the recipe is for this row of estimates.csv. `compute(row, study)`
# gives a result of `found`, or NULL if R has no counterpart. `study` is from `open_study`.
recipe <- function(applies, compute) {
  RECIPES$all <- c(list(list(applies = applies, compute = compute)), RECIPES$all)
}

recompute <- function(row, study) {
  chosen <- Find(function(own) own$applies(row), RECIPES$all)
  if (!is.null(chosen)) chosen$compute(row, study)
}

# ---- Results. NA is "not estimable": R applies those rules itself, and the NAs must match.

found <- function(by, estimate = NA, limits = c(NA, NA), p = NA, n = NA, k = NA, skip = NULL) {
  list(by = by, values = setNames(as.numeric(c(estimate, limits, p, n, k, NA)), PARTS), skip = skip)
}
not_estimable <- function(n, k = NA) found("base R: not estimable", n = n, k = k)
estimate_only <- function(by, estimate, n) {
  found(paste(by, "(not the simulated limits)"), estimate, n = n, skip = PARTS[2:3])
}
count <- function(k, n) found("base R: counts", k, n = n)
z_of <- function(row) qnorm((1 + row$level) / 2)
solve_for <- function(f, from, to) uniroot(f, c(from, to), tol = 1e-13)$root
maximise <- function(slope, ends = c(1e-15, 1 - 1e-15)) { # over a share, given the derivative
  if (slope(ends[1]) <= 0) return(ends[1])
  if (slope(ends[2]) >= 0) ends[2] else uniroot(slope, ends, tol = 1e-16)$root
}
pearson_excess <- function(seen, expected, row) {
  log1p(sum((seen - expected)^2 / expected)) - log1p(z_of(row)^2)
}
limits_of <- function(frame) c(frame$lower, frame$upper)
