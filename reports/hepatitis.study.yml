title: Predicting death from hepatitis by positive confidence
data: ../data/hepatitis.csv
outcome:
  column: outcome
  positive: 1
  negative: 2
  positive_name: died
  negative_name: survived
  defined_by: []
model: pconf
tests: [age, sex, steroid, antivirals, fatigue, malaise, anorexia, liver_big, liver_firm,
        spleen_palpable, spiders, ascites, varices, bilirubin, alk_phosphate, sgot, albumin,
        protime, histology]
nominal: [sex, steroid, antivirals, fatigue, malaise, anorexia, liver_big, liver_firm,
          spleen_palpable, spiders, ascites, varices, histology]
# The data's documentation gives no units, so the labels have none.
labels:
  age: Age
  sex: Sex
  steroid: Steroids
  antivirals: Antivirals
  fatigue: Fatigue
  malaise: Malaise
  anorexia: Anorexia
  liver_big: Large liver
  liver_firm: Firm liver
  spleen_palpable: Palpable spleen
  spiders: Spider naevi
  ascites: Ascites
  varices: Varices
  bilirubin: Bilirubin
  alk_phosphate: Alkaline phosphatase
  sgot: Aspartate aminotransferase
  albumin: Albumin
  protime: Prothrombin time
  histology: Histology
# The source's codes are unclear; `report.about.index_tests` says how they are read.
value_labels:
  sex: {1: male, 2: female}
  fatigue: &present {1: yes, 2: no}
  malaise: *present
  anorexia: *present
  spleen_palpable: *present
  spiders: *present
  ascites: *present
  varices: *present
  steroid: &coded {1: code 1, 2: code 2}
  antivirals: *coded
  liver_big: *coded
  liver_firm: *coded
  histology: *coded
pconf:
  missing: median  # as in the paper; the default leaves a gap out instead
  comparators: [svm, random-forest]
  figure_pairs: [[age, alk_phosphate], [albumin, protime]]
  confidence_against: [age, protime]
  claims:
    source: Jansari (2020)
    features: [age, alk_phosphate, albumin, protime]
    true_positives: {pconf: 20, svm: 13, random-forest: 13}
    f2: 0.84
report:
  purpose: prognosis
  table1: [age, sex, fatigue, malaise, anorexia, spleen_palpable, spiders, ascites, varices,
           bilirubin, alk_phosphate, sgot, albumin, protime]
  about:
    data_source: >-
      The Hepatitis data of the UCI Machine Learning Repository, donated by G. Gong through
      B. Cestnik in 1988.
    objectives: >-
      To estimate how accurately clinical signs and blood tests predict death from hepatitis, by
      the published positive-confidence classifier and by an extension of it.
    design: This is a secondary analysis of public data.
    reference_standard: Death or survival as the donors recorded it, over an unstated period.
    index_tests: >-
      The source gives no units, and does not say which of its codes 1 and 2 means yes. For symptoms
      and signs other than the liver's two, we read code 1 as present, since it goes with death in
      each; this changes no estimate.
    prespecified: No analysis was planned in advance.
    sample_size: Every patient in the public file.
    limitations: >-
      The design of extended PConf was informed by earlier results on these patients, so its
      accuracy here may still be a little optimistic.
