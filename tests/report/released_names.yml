# What a manuscript could place in the release d02e44d, for each study of test_supplement.py.
cotraining: >-
  fig-accuracy fig-burden fig-calibration fig-decision fig-differences fig-drop-one fig-flow
  fig-kappa fig-method fig-patterns fig-resampling fig-roc fig-scatter sec-accuracy sec-agreement
  sec-audit sec-batteries sec-battery sec-bias sec-characteristics sec-checklist sec-comparison
  sec-denominators sec-drop-one sec-drop-one-counts sec-exploratory sec-fitted-level
  sec-method-level sec-methods sec-methods-data sec-methods-models sec-methods-statistics
  sec-methods-validation sec-missing-strategies sec-patients sec-provenance sec-r-check
  sec-redundancy sec-resampling sec-stacked sec-stacked-comparisons sec-trees tbl-accuracy
  tbl-agreement tbl-batteries tbl-bounds tbl-calibration tbl-characteristics tbl-classifiers
  tbl-drop-one tbl-drop-one-paired tbl-headline tbl-incorporation tbl-kappa tbl-method tbl-missing
  tbl-missing-strategies tbl-overall tbl-paired tbl-paired-further tbl-provenance tbl-pseudo-labels
  tbl-r-checked tbl-r-unchecked tbl-redundancy tbl-resampling tbl-rules tbl-stability tbl-stacked
  tbl-stacked-further tbl-stacked-paired tbl-stard tbl-tests-taken tbl-tripod tbl-whole-cohort
pconf: >-
  fig-accuracy fig-confidence-1 fig-confidence-2 fig-drivers fig-flow fig-pair-1 fig-pair-2
  fig-patterns fig-pca sec-accuracy sec-apparent sec-bias sec-checklist sec-claims sec-drivers
  sec-exploratory sec-features sec-method-level sec-methods sec-methods-data sec-methods-models
  sec-methods-statistics sec-methods-validation sec-paired sec-patients sec-provenance sec-r-check
  tbl-accuracy tbl-apparent tbl-characteristics tbl-claims tbl-drivers tbl-headline tbl-method-level
  tbl-missing tbl-overall tbl-paired tbl-provenance tbl-r-checked tbl-r-unchecked tbl-selection
  tbl-stard tbl-tripod tbl-two-by-two
nobody_unlabelled: >-
  fig-accuracy fig-calibration fig-decision fig-drop-one fig-flow fig-kappa fig-method fig-roc
  sec-accuracy sec-agreement sec-audit sec-battery sec-bias sec-checklist sec-denominators
  sec-drop-one-counts sec-method-level sec-methods sec-methods-data sec-methods-models
  sec-methods-statistics sec-methods-validation sec-patients sec-provenance sec-r-check
  sec-redundancy sec-stacked sec-stacked-comparisons sec-trees tbl-accuracy tbl-agreement
  tbl-calibration tbl-characteristics tbl-classifiers tbl-drop-one tbl-drop-one-paired tbl-headline
  tbl-kappa tbl-method tbl-overall tbl-provenance tbl-redundancy tbl-rules tbl-stacked
  tbl-stacked-further tbl-stacked-paired tbl-stard tbl-tripod tbl-whole-cohort
one_test: >-
  fig-accuracy fig-calibration fig-decision fig-differences fig-flow fig-method fig-roc sec-accuracy
  sec-audit sec-bias sec-checklist sec-comparison sec-denominators sec-fitted-level sec-method-level
  sec-methods sec-methods-data sec-methods-models sec-methods-statistics sec-methods-validation
  sec-patients sec-provenance sec-r-check sec-stacked sec-stacked-comparisons sec-trees tbl-accuracy
  tbl-bounds tbl-calibration tbl-characteristics tbl-classifiers tbl-headline tbl-method tbl-missing
  tbl-overall tbl-paired tbl-paired-further tbl-provenance tbl-pseudo-labels tbl-rules tbl-stacked
  tbl-stacked-further tbl-stacked-paired tbl-stard tbl-tripod tbl-whole-cohort
chance: >-
  fig-accuracy fig-burden fig-calibration fig-decision fig-differences fig-drop-one fig-flow
  fig-kappa fig-method fig-patterns fig-roc sec-accuracy sec-audit sec-batteries sec-battery
  sec-bias sec-checklist sec-comparison sec-denominators sec-drop-one sec-drop-one-counts
  sec-fitted-level sec-method-level sec-methods sec-methods-data sec-methods-models
  sec-methods-statistics sec-methods-validation sec-patients sec-provenance sec-r-check
  sec-redundancy sec-stacked sec-stacked-comparisons sec-trees tbl-accuracy tbl-batteries tbl-bounds
  tbl-calibration tbl-characteristics tbl-classifiers tbl-drop-one tbl-drop-one-paired tbl-headline
  tbl-kappa tbl-method tbl-missing tbl-overall tbl-paired tbl-paired-further tbl-provenance
  tbl-pseudo-labels tbl-redundancy tbl-rules tbl-stability tbl-stacked tbl-stacked-further
  tbl-stacked-paired tbl-stard tbl-tests-taken tbl-tripod tbl-whole-cohort
given: >-
  fig-accuracy fig-flow fig-kappa fig-patterns sec-accuracy sec-agreement sec-bias sec-checklist
  sec-comparison sec-denominators sec-measures sec-methods sec-methods-data sec-methods-models
  sec-methods-statistics sec-patients sec-provenance sec-r-check sec-redundancy tbl-accuracy
  tbl-agreement tbl-bounds tbl-characteristics tbl-headline tbl-kappa tbl-measures-1 tbl-measures-2
  tbl-missing tbl-overall tbl-paired tbl-paired-further tbl-provenance tbl-redundancy tbl-stard
  tbl-tests-taken tbl-whole-cohort
one_given: >-
  fig-accuracy fig-flow sec-accuracy sec-bias sec-checklist sec-denominators sec-methods
  sec-methods-data sec-methods-models sec-methods-statistics sec-patients sec-provenance sec-r-check
  tbl-accuracy tbl-characteristics tbl-overall tbl-provenance tbl-stard tbl-whole-cohort
