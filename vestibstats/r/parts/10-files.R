# ---- The files

# Not read.csv, which trims names and, outside a UTF-8 locale, mangles them.
read_table <- function(folder, name, kind_of) {
  input <- file(file.path(folder, name), "r")
  on.exit(close(input))
  read <- function(...) {
    scan(input, ..., sep = ",", quote = "\"", na.strings = "", quiet = TRUE, encoding = "UTF-8")
  }
  restore <- function(text) { # drop the apostrophe that keeps a spreadsheet from running a cell
    if (is.character(text)) sub("^'", "", ifelse(is.na(text), "", text)) else text
  }
  header <- restore(sub("^\ufeff", "", read("", nlines = 1)))
  setNames(lapply(read(lapply(header, kind_of), multi.line = FALSE), restore), header)
}

# A function of a key and a value, which evaluates the value only the first time for that key.
memory <- function() {
  known <- new.env()
  function(key, value) {
    key <- paste(key, collapse = " ")
    if (!exists(key, known, inherits = FALSE)) known[[key]] <- value
    known[[key]]
  }
}

# The folder's tables, each read when it is first needed, and a memory of what was worked out.
# An external cohort gives its own `predictions`, and the `rows` that were read already.
open_study <- function(folder, predictions = NULL, rows = NULL) {
  once <- memory()
  if (!is.null(predictions)) once("predictions.csv", predictions)
  table <- function(file = "predictions.csv") {
    number <- if (file == "resamples.csv") 0L else 0 # integers are read faster
    once(file, read_table(folder, file, function(name) {
      if (any(startsWith(name, TEXT_COLUMNS))) "" else if (name != "id") number
    }))
  }
  # Memory is keyed by a column's position, because its name is the user's text.
  position <- function(name, file = "predictions.csv") {
    at <- match(name, names(table(file)))
    if (anyNA(at)) stop(file, " lacks a column") else at
  }
  column <- function(name, file = "predictions.csv") table(file)[[position(name, file)]]
  numbers <- c(PARTS, "level", "prevalence")
  if (is.null(rows)) {
    rows <- read_table(folder, "estimates.csv", function(name) if (name %in% numbers) 0 else "")
  }
  list(folder = folder, rows = rows, once = once, table = table, position = position, column = column)
}

TEXT_COLUMNS <- character() # how the names of the patients' text columns begin

# ---- Populations. Each takes the study, the row and whatever follows "=" in the row's `among`.

POPULATIONS <- list(
  all = function(study, ...) rep(TRUE, length(study$column("truth"))),
  labelled = function(study, ...) !is.na(study$column("truth")),
  positive = function(study, ...) study$column("truth") %in% 1,
  negative = function(study, ...) study$column("truth") %in% 0,
  unlabelled = function(study, ...) is.na(study$column("truth")) | study$column("hidden") == 1,
  tests_taken = function(study, row, value) {
    !is.na(study$column("truth")) & study$column("tests_taken") == value
  }
)

population_key <- function(row, study) {
  c(match(row$among, study$rows$among), match(row$group, study$rows$group))
}

# The positions in predictions.csv of a row's patients.
members <- function(row, study) {
  population <- POPULATIONS[[sub("=.*", "", row$among)]]
  if (is.null(population)) stop("unknown group of patients")
  study$once(
    c("members", population_key(row, study)),
    which(population(study, row, sub("^[^=]*=", "", row$among)))
  )
}

columns_of <- function(row) c(row$first, row$second[row$second != ""])

# A row's patients as a list of `truth`, `calls` and `scores`, with an entry of the last two for
# each of its columns, and `who`. It keeps those who have a label and every call and score.
scored <- function(row, study) {
  who <- members(row, study)
  read <- function(names) lapply(names, function(name) study$column(name)[who])
  columns <- columns_of(row)
  scores <- paste0(sub(":score$", "", columns), ":score") # a marker may have scores alone
  who <- who[complete.cases(read(c("truth", columns, scores)))]
  list(truth = read("truth")[[1]], calls = read(columns), scores = read(scores), who = who)
}

cross <- function(first, second) as.numeric(tabulate(4 - 2 * first - second, 4))

# One column's table against the truth; or two columns' among positives, negatives and everyone.
tables_of <- function(row, study) {
  columns <- columns_of(row)
  study$once(c("tables", population_key(row, study), study$position(columns)), {
    who <- members(row, study)
    truth <- study$column("truth")[who]
    calls <- lapply(columns, function(name) study$column(name)[who])
    if (length(columns) == 1) list(cross(calls[[1]], truth)) else {
      classes <- list(which(truth == 1), which(truth == 0), TRUE)
      lapply(classes, function(kept) cross(calls[[1]][kept], calls[[2]][kept]))
    }
  })
}

# A recipe from a function of those tables. Many rows share a table, and so share the work.
from_tables <- function(formula) {
  function(row, study) {
    tables <- tables_of(row, study)
    key <- c(row$measure, row$method, row$level, row$prevalence, unlist(tables))
    plain <- study$once(key, do.call(formula, c(tables, list(row))))
    if (!is_clustered(study) || is.null(plain) || is.na(plain$values[1])) return(plain)
    clustered_tables(formula, tables, plain, row, study)
  }
}
