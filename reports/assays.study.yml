title: Cut-offs for four thyroid assays, alone and in sequence
data: ../data/hypothyroid.csv
repeated_rows: drop
# Two pairs of rows have the same results and opposite diagnoses.
derive: {contradictory: "(TSH == 0.25 and T3 == 6.7) or (TSH == 35 and TT4 == 78)"}
exclude: {contradictory: [1]}
outcome:
  column: diagnosis
  positive: hypothyroid
  negative: negative
  negative_name: non-hypothyroid
model: given
tests: [TSH, FTI, TT4, T3]
primary: TSH then FTI
given:
  lower: [FTI, TT4, T3]
  cut_off:
    TSH: [{sensitivity: 0.95}, {specificity: 0.99}]
    FTI: youden
    TT4: youden
  partial_auc: [0.9, 1]
  combine:
    TSH then FTI: TSH then FTI if positive
    TSH or FTI: TSH or FTI
describe: [age, sex, on_thyroxine]
labels: {age: Age, sex: Sex, on_thyroxine: On thyroxine, contradictory: Record}
value_labels:
  sex: {F: female, M: male}
  on_thyroxine: {t: yes, f: no}
  contradictory: {1: contradictory, 0: consistent}
report:
  test_names:
    TSH: thyroid-stimulating hormone
    FTI: free thyroxine index
    TT4: total thyroxine
    T3: triiodothyronine
  about:
    data_source: >-
      The hypothyroid data of the UCI Machine Learning Repository, from the Garavan Institute and
      J. R. Quinlan.
    objectives: >-
      To compare four thyroid assays for hypothyroidism, to choose their cut-offs, and to judge
      measuring the free thyroxine index (FTI) only after a raised thyroid-stimulating hormone (TSH).
    design: This is a secondary analysis of public data.
    eligibility: >-
      Repeated rows were excluded, as were two contradictory pairs, with the same assay results and
      opposite diagnoses. The companion study of the whole battery keeps those pairs.
    sample_size: Every eligible row of the public file; no size was planned.
    prespecified: No analysis was planned in advance. The targets and the combinations are illustrative.
    limitations: >-
      The source gives no units, and does not say how the diagnoses were made. They probably rest on
      these same assays. The cut-offs show the method and are not for clinical use.
