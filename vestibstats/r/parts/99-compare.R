# ---- The comparison

# A line for each row of estimates.csv: its key, R's values, and how far the two are apart.
compare <- function(folder) {
  jit <- compiler::enableJIT(0) # compiling these functions takes longer than it saves
  on.exit(compiler::enableJIT(jit))
  for (package in PACKAGES) loadNamespace(package)
  study <- open_study(folder)
  rows <- study$rows
  stated <- do.call(cbind, rows[PARTS])
  ours <- stated * NA
  compared <- array(FALSE, dim(stated), dimnames(stated))
  by <- character(nrow(stated))
  for (i in seq_along(by)) {
    row <- lapply(rows, `[`, i)
    result <- tryCatch(suppressWarnings(recompute(row, study)), error = function(e) {
      found(paste("R failed:", conditionMessage(e)), Inf, n = Inf) # no true n can match this
    })
    if (is.null(result)) next
    by[i] <- result$by
    ours[i, ] <- result$values
    compared[i, ] <- !PARTS %in% c(result$skip, if (is.na(stated[i, "k"])) "k")
  }
  adjusted <- which(!is.na(stated[, "p_adjusted"]))
  for (family in split(adjusted, match(rows$analysis, rows$analysis)[adjusted])) {
    p <- ifelse(by[family] == "", stated[family, "p_value"], ours[family, "p_value"])
    ours[family, "p_adjusted"] <- p.adjust(p, "holm")
    compared[family, "p_adjusted"] <- TRUE
    by[family] <- paste0(sub("^$", "Holm's adjustment alone", by[family]), ", stats::p.adjust")
  }
  gaps <- abs(ours - stated) / pmax(1, abs(ours))
  gaps[is.na(gaps)] <- Inf
  gaps[which(ours == stated | is.na(ours) & is.na(stated) | !compared)] <- 0
  difference <- ifelse(by == "", NA, apply(gaps, 1, max))
  data.frame(
    rows[KEY], ours,
    checked = by != "", r_function = by, difference, tolerance = TOLERANCE,
    agrees = difference <= TOLERANCE
  )
}

show <- function(title, table) {
  if (nrow(table) == 0) return()
  decimals <- vapply(table, is.double, NA) & names(table) %in% PARTS[1:3]
  table[decimals] <- lapply(table[decimals], sprintf, fmt = "%.4f")
  cat("\n", title, "\n", sep = "")
  print(Filter(function(column) !all(column %in% c(NA, "")), table), row.names = FALSE, digits = 3)
}

main <- function() {
  options(width = 160, max.print = 1e6)
  script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
  folder <- c(commandArgs(TRUE), dirname(gsub("~+~", " ", script, fixed = TRUE)))[1]
  all <- compare(folder)
  checked <- all[all$checked, ]
  part <- function(analysis, measures) {
    checked[grepl(analysis, checked$analysis) & checked$measure %in% measures, c(KEY, PARTS)]
  }
  primary <- c("sensitivity", "specificity")
  show("The method level, as R computes it", part("^method$", c(primary, "auc"))[-1])
  show("Accuracy of the fitted models", part("^accuracy$", c(primary, "auc"))[-1])
  show("Paired differences, first minus second", part("^paired$", primary)[-1])
  show("Kappa (NA: not estimable, or simulated limits)", part("^redundancy-", "kappa")[-4])
  if (nrow(checked) == 0) stop("no row of estimates.csv has a recipe", call. = FALSE)
  by <- split(checked$difference, checked$r_function)
  show("Comparison with estimates.csv", data.frame(
    r_function = names(by), rows = lengths(by), largest_difference = sapply(by, max)
  ))
  show("Disagreements, with R's values", checked[!checked$agrees, c(KEY, PARTS, "difference")])
  cat(sprintf(
    "\n%d rows agree to within %g, %d disagree, and %d have no R counterpart.\n",
    sum(checked$agrees), TOLERANCE, sum(!checked$agrees), sum(!all$checked)
  ))
  quit(status = as.integer(any(!checked$agrees)))
}

# Only under Rscript: source() and Python want the functions alone.
if (sys.nframe() == 0 && identical(environment(main), globalenv())) main()
