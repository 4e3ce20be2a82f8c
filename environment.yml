# The programs that pip cannot supply. Python dependencies are in pyproject.toml.
name: vestibstats
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pip
  - quarto=1.9
  - r-base=4.5
  - rpy2=3.6
  - r-epir
  - r-exact2x2
  - r-knitr  # with r-rmarkdown, for R chunks in a manuscript
  - r-proc
  - r-propcis
  - r-psych
  - r-rmarkdown
