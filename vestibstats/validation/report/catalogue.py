"""Each fitted-model procedure's name in procedures.csv and in print. formulas.md defines it."""

from typing import NamedTuple


class Procedure(NamedTuple):
    name: str
    method: str
    label: str
    default: bool = True
    offered: bool = True


class Family(NamedTuple):
    name: str
    title: str
    procedures: list[Procedure]


PROPORTION = Family(
    "proportion",
    "One proportion",
    [
        Procedure("proportion", "wilson", "Wilson"),
        Procedure("proportion", "clopper-pearson", "Clopper–Pearson", default=False),
        Procedure("proportion", "jeffreys", "Jeffreys", default=False),
        Procedure("proportion", "mid-p", "Mid-p", default=False),
        Procedure("proportion", "wald", "Wald", default=False, offered=False),
    ],
)

ONE_TEST = Family(
    "one-test",
    "Measures of one test",
    [
        Procedure("lr_positive", "koopman", "LR+, Koopman"),
        Procedure("lr_negative", "koopman", "LR−, Koopman"),
        Procedure("lr_positive", "log", "LR+, log method", default=False),
        Procedure("lr_negative", "log", "LR−, log method", default=False),
        Procedure("ppv", "wilson", "PPV, Wilson"),
        Procedure("npv", "wilson", "NPV, Wilson"),
        Procedure("ppv", "mercaldo", "PPV at a stated prevalence"),
        Procedure("npv", "mercaldo", "NPV at a stated prevalence"),
        Procedure("youden", "newcombe", "Youden’s J"),
        Procedure("f1", "score", "F1"),
        Procedure("f2", "score", "F2"),
        Procedure("weighted_precision", "jeffreys-dirichlet", "Class-weighted precision"),
        Procedure("weighted_f2", "jeffreys-dirichlet", "Class-weighted F2"),
    ],
)

PAIRED = Family(
    "paired",
    "Two tests on the same patients",
    [
        Procedure("paired_difference", "tango", "Difference, Tango"),
        Procedure("paired_difference", "newcombe", "Difference, Newcombe", default=False),
        Procedure("mcnemar", "mid-p", "McNemar, mid-p"),
        Procedure("mcnemar", "exact", "McNemar, exact", default=False),
        Procedure("mcnemar", "asymptotic", "McNemar, asymptotic", default=False),
        Procedure("non_inferior", "tango", "Non-inferiority (at 2.5%)"),
        Procedure("ppv_difference", "kosinski", "Difference in PPV"),
        Procedure("npv_difference", "kosinski", "Difference in NPV"),
        Procedure("youden_difference", "square-and-add", "Difference in Youden’s J"),
        Procedure("holm", "holm", "Holm"),
    ],
)

AGREEMENT = Family(
    "agreement",
    "Agreement",
    [
        Procedure("kappa", "auto", "Kappa"),
        Procedure("kappa", "fleiss-cohen-everitt", "Kappa, large-sample only", default=False),
        Procedure("ac1", "auto", "AC1"),
        Procedure("agreement", "wilson", "Raw agreement"),
        Procedure("positive_agreement", "wilson", "Positive agreement"),
        Procedure("negative_agreement", "wilson", "Negative agreement"),
        Procedure("pabak", "wilson", "PABAK"),
    ],
)

SCORES = Family(
    "scores",
    "Scores and probabilities",
    [
        Procedure("auc", "delong-logit", "AUC"),
        Procedure("auc_difference", "delong", "Difference in AUC"),
        Procedure("calibration_slope", "wald", "Calibration slope"),
        Procedure("calibration_intercept", "wald", "Calibration intercept"),
        Procedure("brier_score", "logit", "Brier score"),
    ],
)

FAMILIES = [PROPORTION, ONE_TEST, PAIRED, AGREEMENT, SCORES]
