title: Unilateral vestibular loss in a simulated cohort
data: ../data/vestibular.csv
simulated: true
simulator_seed: 0
id: patient
outcome:
  column: diagnosis
  positive: abnormal
  negative: normal
  defined_by: [caloric_paresis, time_constant]
model: cotraining
tests:
  GAZE: ["gaze_*"]
  EQUI: ["equi_*"]
  SACC: ["sacc_*"]
  SVAR: [time_constant, "svar_*"]
  VVI: ["vvi_*"]
  CALORIC: ["caloric_*"]
  POSIT: ["posit_*"]
statistics: {margin: 0.03, prevalence: 0.05}
cotraining:
  missing_strategies: true
  resampling_sweep: true
  scatter: {caloric_paresis: 25, time_constant: 12}
stacked: {boosting: true}
battery:
  subsets: true
  # Illustrative times, not measured in any clinic.
  burden: {GAZE: 5, EQUI: 20, SACC: 5, SVAR: 25, VVI: 10, CALORIC: 30, POSIT: 10}
  unit: illustrative minutes
report:
  test_names:
    GAZE: gaze stability
    EQUI: posturography
    SACC: saccades
    SVAR: sinusoidal vertical-axis rotation
    VVI: visual-vestibular interaction
    CALORIC: caloric irrigation
    POSIT: positional testing
  table1: [gaze_centre_dark, equi_composite, equi_vestibular, sacc_latency_left, sacc_velocity_left,
           time_constant, svar_gain_0.01hz, svar_phase_0.01hz, vvi_gain_dark, vvi_gain_vision,
           caloric_paresis, caloric_preponderance, posit_supine]
  about:
    data_source: >-
      Simulated by vestibstats from a model of the vestibular system, in the shape of a published
      cohort whose data are private.
    objectives: >-
      To show, on simulated patients, how accurately a battery of seven tests detects unilateral
      vestibular loss, whether unlabelled patients help, and which tests can be skipped.
    design: This is a simulation study.
    reference_standard: >-
      A separate, noisy reading of caloric weakness and the time constant. Both abnormal is
      abnormal, both normal is normal, and a conflict is unlabelled.
    reference_cut_offs: Caloric weakness above 25% and a time constant below 12 s.
    sample_size: That of the published cohort.
    prespecified: No analysis was planned in advance. The margin, the stated prevalence and the tests' minutes are illustrative.
