# The options of a full report. They are not formats of the extension's own, since
# `quarto render --to html` would pass those by.
vs-own-format: true
lang: en-GB
shift-heading-level-by: 0
citeproc: true
link-citations: true
crossref: {title-delim: "."}
theme: none
minimal: true
embed-resources: true
html-math-method: mathml
toc-depth: 2
