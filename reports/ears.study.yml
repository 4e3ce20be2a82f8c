title: Vestibular loss by ear in simulated hospitals
data: ../data/ears.csv
simulated: true
cluster: patient
row_name: ear
exclude: {age: ">=80"}
outcome:
  column: diagnosis
  positive: abnormal
  negative: normal
  defined_by: []
model: stacked
repeats: 2
tests:
  CALORIC: ["caloric_*"]
  VHIT: ["vhit_*"]
  VEMP: ["vemp_*"]
describe: [age, sex]
subgroups: {sex: null, age: [50, 65]}
site: site
external: {Site E: ../data/ears-external.csv}
labels:
  age: Age (years)
  sex: Sex
  caloric_warm: Caloric response, warm (°/s)
  caloric_cool: Caloric response, cool (°/s)
  vhit_gain: Head impulse gain (ratio)
  vhit_saccades: Impulses with a catch-up saccade (%)
  vemp_cervical: Cervical VEMP amplitude (µV)
  vemp_ocular: Ocular VEMP amplitude (µV)
statistics: {margin: 0.05}
report:
  test_names:
    CALORIC: caloric irrigation
    VHIT: video head impulse test
    VEMP: vestibular evoked myogenic potentials
  about:
    data_source: >-
      Simulated by vestibstats: five hospitals that differ in whom they see and in how their
      equipment reads. Four develop the model, and the fifth validates it.
    objectives: >-
      To show, on simulated patients, how a battery of three tests for vestibular loss is judged
      ear by ear, across hospitals, in subgroups and at a hospital that it never saw.
    design: This is a simulation study.
    eligibility: Patients aged 80 or over were excluded.
    reference_standard: Each ear's true state in the simulation.
    prespecified: No analysis was planned in advance. The margin and the age limit are illustrative.
