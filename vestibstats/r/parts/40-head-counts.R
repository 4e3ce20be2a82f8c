# ---- Head counts, and the bounds that the unlabelled patients put on accuracy

recipe(function(row) row$analysis == "flow", function(row, study) {
  truth <- study$column("truth")
  classes <- list(positive = truth %in% 1, negative = truth %in% 0, unlabelled = is.na(truth))
  untested <- study$column("tests_taken") == 0
  if (row$measure == "prevalence") return(share_among(na.omit(truth), !is.na(truth), study, row))
  # Excluded rows are in no file, so their number is taken from estimates.csv.
  excluded <- with(study$rows, estimate[analysis == "flow" & measure == "excluded" & group == ""])
  counts <- c(
    rows_read = length(truth) + sum(excluded), patients = length(truth),
    labelled = sum(!is.na(truth)), sapply(classes, sum), hidden = sum(study$column("hidden")),
    no_test = sum(untested),
    setNames(sapply(classes, function(own) sum(own & untested)), paste0("no_test_", names(classes)))
  )
  if (row$measure %in% names(counts) && row$group == "") count(counts[[row$measure]], NA)
})

# Every call on an unlabelled patient proves right, or every one wrong.
recipe(function(row) row$analysis %in% c("best-case", "worst-case"), function(row, study) {
  calls <- study$column(if (row$first == "") paste0(row$model, ":", row$test) else row$first)
  truth <- study$column("truth")
  supposed <- if (row$analysis == "best-case") calls else 1 - calls
  x <- cross(calls, ifelse(is.na(truth), supposed, truth))
  cells <- switch(row$measure, sensitivity = x[c(1, 3)], specificity = x[c(4, 2)],
    accuracy = c(x[1] + x[4], x[2] + x[3])
  )
  if (!is.null(cells)) found("base R: counts", cells[1] / sum(cells), n = sum(cells))
})
