# R packages that only the tests use, as independent answers. `./run test` adds them.
name: vestibstats
channels:
  - conda-forge
dependencies:
  - r-irr
  - r-metafor
  - r-pmsampsize
  - r-sandwich
  - r-survey
