title: Hypothyroidism from a battery with whole assays missing
data: ../data/hypothyroid.csv
repeated_rows: drop
outcome:
  column: diagnosis
  positive: hypothyroid
  negative: negative
  negative_name: non-hypothyroid
model: cotraining
tests:
  History: [age, sex, "on_*", "query_*", thyroid_surgery, pregnant, sick, tumor, lithium, goitre]
  TSH: [TSH]
  T3: [T3]
  TT4: [TT4]
  T4U and FTI: [T4U, FTI]
  TBG: [TBG]
labels:  # the source gives no units
  age: Age
  sex: Sex
  on_thyroxine: On thyroxine
  query_on_thyroxine: Query on thyroxine
  on_antithyroid_medication: On antithyroid medication
  thyroid_surgery: Thyroid surgery
  query_hypothyroid: Query hypothyroid
  query_hyperthyroid: Query hyperthyroid
  pregnant: Pregnant
  sick: Sick
  tumor: Tumour
  lithium: On lithium
  goitre: Goitre
value_labels:
  sex: {F: female, M: male}
  on_thyroxine: &yes_no {t: yes, f: no}
  query_on_thyroxine: *yes_no
  on_antithyroid_medication: *yes_no
  thyroid_surgery: *yes_no
  query_hypothyroid: *yes_no
  query_hyperthyroid: *yes_no
  pregnant: *yes_no
  sick: *yes_no
  tumor: *yes_no
  lithium: *yes_no
  goitre: *yes_no
statistics: {margin: 0.03}
cotraining:
  hide_labels: 0.5
  missing_strategies: true
  resampling_sweep: true
  scatter: {TSH: null, FTI: null}
stacked: {boosting: true}
battery:
  subsets: true
  required: [TT4]  # the free thyroxine index is calculated from it
  compare: {Standard panel: [TSH, TT4, T4U and FTI]}
report:
  test_names:
    History: age, sex and clinical history
    TSH: thyroid-stimulating hormone
    T3: triiodothyronine
    TT4: total thyroxine
    T4U and FTI: thyroxine uptake with the free thyroxine index
    TBG: thyroxine-binding globulin
  table1: [age, sex, on_thyroxine, thyroid_surgery, query_hypothyroid, query_hyperthyroid, sick,
           TSH, T3, TT4, T4U, FTI, TBG]
  about:
    data_source: >-
      The hypothyroid data of the UCI Machine Learning Repository, from the Garavan Institute and
      J. R. Quinlan.
    objectives: >-
      To estimate how accurately the history and five thyroid assays detect hypothyroidism when
      whole assays are missing, whether unlabelled patients help, and which tests can be skipped.
    design: This is a secondary analysis of public data.
    sample_size: Every distinct row of the public file; no size was planned.
    prespecified: No analysis was planned in advance. The margin of 3 points and the named battery are illustrative.
