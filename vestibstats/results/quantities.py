"""The measures that describe the patients or a fitted model, and need no formula of their own."""

from dataclasses import replace

from vestibstats import units
from vestibstats.results.keys import Patients
from vestibstats.results.measures import AUC, RATES, Measure, count, share
from vestibstats.stats import pooling

# The patients
ROWS_READ, EXCLUDED, PATIENTS = count("rows_read"), count("excluded"), count("patients")
HIDDEN, NO_TEST, PATTERNS = count("hidden"), count("no_test"), count("patterns")
SIZE_OF = {patients: count(str(patients)) for patients in Patients}
NO_TEST_AMONG = {patients: count(f"no_test_{patients}") for patients in Patients}
PREVALENCE, COMPLETE = share("prevalence"), share("complete")
NOT_TAKEN = replace(share("not_taken"), subtracts=True)
CANDIDATES = count("candidate_predictors")
EVENTS_PER_CANDIDATE = Measure("events_per_candidate", "Events per predictor", units.Unit(1))
MISSING, DRAWN = count("missing"), count("drawn")
MEDIAN, Q1, Q3 = (Measure(name, name, units.QUANTILE) for name in ("median", "q1", "q3"))
LEVEL, OTHER_LEVELS = share("level:"), share("other_levels", "Other")

# Calls as shares of everyone in a class, with or without a call
DETECTED = share("detected", "True positives")
CLEARED = share("cleared", "True negatives")
FALSE_ALARMS = share("false_alarms", "False positives")

# Comparisons
MISSED_PER_1000 = Measure("missed_per_1000", "Missed cases", units.PER_THOUSAND)
FALSE_ALARMS_PER_1000 = Measure("false_alarms_per_1000", "False positives", units.PER_THOUSAND)
SMALLEST_MARGIN = Measure("smallest_margin", "Smallest margin", units.MARGIN)
SHOWN, NON_INFERIOR = count("shown"), count("non_inferior")  # 1 for yes

# Several rows a patient, subgroups, sites and sample size
DISTINCT = count("distinct_patients")
HETEROGENEITY_OF = {
    own: Measure(f"{own.name}_chi_squared", own.label, units.COEFFICIENT) for own in (*RATES, AUC)
}
FEWEST_FOR_SLOPE = pooling.FEWEST_FOR_SLOPE
MODEL_SIZE = count("patients_for_model")

# Co-training
CONSTANT, CONSTANT_FOLDS, LEAVES = count("constant"), count("constant_folds"), count("leaves")
VOTING_FOLDS = count("voting_folds")
LABELLED_POSITIVE, LABELLED_NEGATIVE = share("positive"), share("negative")
TIE, NO_VOTE, OUTVOTED = share("tie"), share("no_vote"), share("outvoted")

# Fitted settings
THRESHOLD = Measure("threshold", "Threshold", units.PERCENT)
WEIGHT = Measure("weight", "Weight", units.COEFFICIENT)
MULTIPLE = Measure("k", "Multiple of the prevalence", units.COEFFICIENT)
SHRINKAGE = Measure("shrinkage", "Shrinkage", units.COEFFICIENT)
BASELINE = Measure("baseline", "Baseline log odds", units.SIGNED)
UNLABELLED_POSITIVE = share("unlabelled_called_positive")

# Batteries
NO_RESULT = share("no_result")  # of those whom the full battery called
KEPT_IN_FOLDS, KEPT_IN_RESAMPLES = share("kept_in_folds"), share("kept_in_resamples")
CHANGE_IN = {rate: Measure(f"{rate.name}_change", rate.label, units.POINTS) for rate in RATES}

# PConf
F2_MEAN, F2_MIN, F2_MAX, F2_CEILING = (
    Measure(f"f2_{name}", "F2", units.COEFFICIENT) for name in ("mean", "min", "max", "ceiling")
)
CHOSEN, SUBSETS = share("chosen"), count("subsets")
SAME_AS_FINAL, SAME_AS_PUBLISHED = share("same_as_final"), share("same_as_published")
CONTRIBUTION_SIZE = Measure("size", "Mean size of its contribution", units.COEFFICIENT)
CONTRIBUTION = Measure("", "Mean contribution", units.SIGNED)  # the key's `level` names it
VARIANCES = tuple(Measure(f"variance_{number}", "Variance", units.PERCENT) for number in (1, 2))

# Agreement among many tests: the pairs that get every measure, which is all those of ten tests,
# and the patients from whom a kappa must come to be singled out.
MOST_PAIRS, FEWEST_PATIENTS = 45, 20
