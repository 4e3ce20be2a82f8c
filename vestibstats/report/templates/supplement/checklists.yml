# The items of STARD 2015 and TRIPOD+AI under their own numbers, in our words.
#   see          the parts of the two documents that bear on the item; absent ones are passed over
#   topic        the key of `report.about` under which the authors give their part
#   answered_in  the section that prints their answer; without it, the checklist does
#   remark       words that hold for every study
stard:
  Title, abstract and introduction:
    1: {wording: "Named as a study of accuracy, with a measure of it", remark: First page}
    2: {wording: Structured summary, remark: First page}
    3: {wording: "Clinical background, and the index test’s intended role", topic: background}
    4: {wording: Aims and hypotheses, topic: objectives, answered_in: abstract, remark: First page}
  Methods:
    5: {wording: Prospective or retrospective data collection, topic: design, answered_in: sec-methods-data}
    6: {wording: Who was eligible, topic: eligibility, answered_in: sec-methods-data}
    7: {wording: How possible participants were found, topic: identification}
    8: {wording: "Setting, places and dates", topic: setting, answered_in: sec-methods-data}
    9: {wording: "Consecutive, random or convenience series", topic: sampling}
    10a:
      wording: The index test, in enough detail to repeat it
      see: [sec-methods-data, sec-methods-models]
      topic: index_tests
      answered_in: sec-methods-data
    10b:
      wording: The reference standard, in enough detail to repeat it
      topic: reference_standard
      answered_in: sec-methods-data
    11: {wording: Why that reference standard, topic: reference_rationale}
    12a: {wording: "The index test’s cut-offs, and whether set in advance", see: [sec-methods-models, tbl-cut-offs], topic: cut_offs}
    12b: {wording: "The reference standard’s cut-offs, and whether set in advance", topic: reference_cut_offs, answered_in: sec-methods-data}
    13a: {wording: What the index test’s readers knew, see: [sec-methods-validation], topic: index_blinding}
    13b: {wording: What the reference standard’s assessors knew, topic: reference_blinding}
    14: {wording: How accuracy was estimated and compared, see: [sec-methods-statistics]}
    15: {wording: Handling of indeterminate results, see: [tbl-indeterminate, tbl-bounds], topic: indeterminate}
    16: {wording: Handling of missing results, see: [sec-methods-data, tbl-missing, sec-denominators]}
    17:
      wording: Analyses of variation in accuracy, planned or exploratory
      see: [sec-subgroups, sec-sites, tbl-tests-taken, tbl-incorporation]
      topic: prespecified
      answered_in: sec-methods-data
    18: {wording: "Intended sample size, and its basis", topic: sample_size, answered_in: sec-methods-data}
  Results:
    19: {wording: Flow diagram, see: [fig-flow]}
    20:
      wording: Demographic and clinical characteristics
      see: [tbl-characteristics, tbl-characteristics-further]
      topic: demographics
    21a: {wording: Severity in those with the condition, topic: severity}
    21b: {wording: Other diagnoses in those without it, topic: other_diagnoses}
    22: {wording: Time and treatment between index test and reference standard, topic: interval}
    23: {wording: Index results against the reference standard, see: [fig-flow, tbl-two-by-two]}
    24: {wording: "Accuracy, with its precision", see: [tbl-models, tbl-overall, tbl-accuracy]}
    25: {wording: Adverse events, topic: adverse_events}
  Discussion and other information:
    26:
      wording: "Limitations: bias, uncertainty and generalisability"
      see: [sec-bias]
      topic: limitations
      answered_in: sec-bias
    27: {wording: Implications for practice, topic: implications}
    28: {wording: Registry and registration number, topic: registration}
    29: {wording: Where to find the protocol, topic: protocol}
    30: {wording: "Funding, and the funders’ role", topic: funding}
tripod:
  Methods:
    5a: {wording: "Sources of the data, and how representative they are", topic: data_source, answered_in: sec-methods-data}
    7: {wording: Preparation and checking of the data, see: [fig-flow], topic: preparation}
    9a: {wording: Choice of the candidate predictors, see: [sec-methods-data], topic: predictor_choice}
    10:
      wording: Why the sample is large enough to develop a model
      see: [sec-bias]
      topic: sample_size
      answered_in: sec-methods-data
    11: {wording: Handling of missing data, see: [sec-methods-data, sec-methods-models, tbl-missing]}
    12a: {wording: How the data were divided, see: [sec-methods-validation]}
    12b: {wording: How predictors entered the model, see: [sec-methods-models]}
    12c:
      wording: Type of model, its building and tuning, and internal validation
      see: [sec-methods-models, sec-methods-validation, fig-method]
    12d: {wording: Methods for differences between centres or other clusters, see: [sec-sites]}
    12e: {wording: "Measures of performance, and comparison of models", see: [sec-methods-statistics]}
    13: {wording: Handling of class imbalance, see: [sec-methods-models, sec-resampling]}
    14: {wording: Steps towards fairness, topic: fairness}
    15: {wording: "The model’s output, and how its thresholds were set", see: [sec-methods-models]}
    16: {wording: Differences between training and evaluation data, see: [tbl-external, sec-methods-validation, sec-bias]}
  Results and discussion:
    21: {wording: Patients and events in each analysis, see: [fig-flow, tbl-two-by-two, fig-method]}
    22:
      wording: The full model, for others to apply
      see: [sec-equation]
      remark: "`vestibstats predict` applies the primary model"
    23a: {wording: "Performance with intervals, also in key subgroups", see: [tbl-models, tbl-overall, tbl-calibration, tbl-external, tbl-subgroups]}
    23b: {wording: Differences in performance between clusters, see: [fig-sites, tbl-sites]}
    27a: {wording: Poor or missing inputs when the model is in use, topic: poor_inputs}
    27b: {wording: What users must do and know, topic: users}
