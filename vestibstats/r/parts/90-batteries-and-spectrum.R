# ---- Those whom the full battery called and a smaller one cannot

recipe(function(row) row$first != "" && row$measure == "no_result", function(row, study) {
  who <- members(row, study)
  who <- who[!is.na(study$column(row$second)[who])]
  share_among(is.na(study$column(row$first)[who]), who, study, row)
})

# ---- A simulated cohort's true state, which stands in for the reference standard

POPULATIONS$`true-state` <- function(study, row, value) study$unlabelled == (value == "unlabelled")

recipe(function(row) startsWith(row$analysis, "true-state-"), function(row, study) {
  known <- study
  known$unlabelled <- is.na(study$column("truth"))
  known$column <- function(name, ...) {
    study$column(if (name == "truth") "true-state:Overall" else name, ...)
  }
  row$analysis <- "accuracy"
  recompute(row, known)
})
