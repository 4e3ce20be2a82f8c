"""Every quantity that an estimate can be: its name, its words, its unit and its formula."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial

from vestibstats import stats, units
from vestibstats.results.calls import Calls
from vestibstats.results.samples import Pair, Sample
from vestibstats.stats import Estimate
from vestibstats.stats.fold_auc import fold_auc, fold_auc_difference
from vestibstats.units import AREA, COEFFICIENT, COUNT, PERCENT, RATIO, Unit


@dataclass(frozen=True)
class Measure:
    name: str  # in estimates.csv
    label: str  # in print
    unit: Unit
    # For measures of calls: the estimate from one model's, and from two models' on the same rows.
    of: Callable[[Sample], Estimate] | None = field(default=None, compare=False)
    of_pair: Callable[[Pair], Estimate] | None = field(default=None, compare=False)
    subtracts: bool = False  # whether, in a comparison, it is the first minus the second
    needs_scores: bool = False
    share: bool = False  # whether it is k of n, with n the estimate's own

    def __reduce__(self) -> tuple[type["Measure"], tuple[object, ...]]:
        """Stored estimates keep what identifies and prints a measure, without its formula."""
        flags = self.subtracts, self.needs_scores, self.share
        return Measure, (self.name, self.label, self.unit, None, None, *flags)


def possible(wanted: Iterable[Measure], *calls: Calls) -> list[Measure]:
    """Those that can be computed for all these: some have no scores, and some have only scores."""
    scored = all(own.scores is not None for own in calls)
    called = not any(own.scores_only for own in calls)
    return [measure for measure in wanted if (scored if measure.needs_scores else called)]


def count(name: str, label: str = "") -> Measure:
    return Measure(name, label or name.replace("_", " ").capitalize(), COUNT)


def share(name: str, label: str = "") -> Measure:
    return replace(count(name, label), unit=PERCENT, share=True)


def _cell(name: str, label: str) -> Measure:
    def of(sample: Sample) -> Estimate:
        return Estimate(getattr(sample.table, name), n=sample.table.n, method="count")

    return Measure(name, label, COUNT, of)


def _rate(
    formula: Callable[..., Estimate], label: str, of_pair: Callable[[Pair], Estimate] | None = None
) -> Measure:
    def of(sample: Sample) -> Estimate:
        return formula(sample.table, method=sample.options.proportion, level=sample.level)

    return Measure(formula.__name__, label, PERCENT, of, of_pair, subtracts=True, share=True)


def _at_prevalence(formula: Callable[..., Estimate], label: str) -> Measure:
    def of(sample: Sample) -> Estimate:
        return formula(sample.table, prevalence=sample.prevalence, level=sample.level)

    return Measure(f"{formula.__name__}_at_prevalence", label, PERCENT, of)


def _ratio(formula: Callable[..., Estimate], label: str) -> Measure:
    def of(sample: Sample) -> Estimate:
        return formula(sample.table, method=sample.options.likelihood_ratio, level=sample.level)

    return Measure(formula.__name__, label, RATIO, of)


def _coefficient(name: str, label: str, formula: Callable[..., Estimate]) -> Measure:
    def of(sample: Sample) -> Estimate:
        return formula(sample.table, level=sample.level)

    return Measure(name, label, COEFFICIENT, of, subtracts=True)


def _of_risks(name: str, label: str, unit: Unit, formula: Callable[..., Estimate]) -> Measure:
    def of(sample: Sample) -> Estimate:
        return formula(sample.truth, sample.scores, sample.level, sample.patients)

    return Measure(name, label, unit, of, needs_scores=True)


def _difference(name: str, pair: Pair) -> Estimate:
    first, options = pair.first, pair.options
    calls = first.calls, pair.second.calls
    return stats.call_difference(
        name, first.truth, *calls, options.difference, pair.level, options.mcnemar, first.patients
    )


def _rate_difference(name: str, pair: Pair) -> Estimate:
    options = pair.options
    return replace(_difference(name, pair), method=f"{options.difference}; {options.mcnemar}")


def _discordant(rate: Measure, positive: bool) -> tuple[Measure, Measure]:
    """The patients of a class whom only the first model called rightly, and only the second."""

    def alone(side: str, other_side: str) -> Measure:
        def of_pair(pair: Pair) -> Estimate:
            own, other = getattr(pair, side), getattr(pair, other_side)
            among = own.truth == positive
            right = among & (own.calls == positive) & (other.calls != positive)
            return Estimate(int(right.sum()), n=int(among.sum()), method="count")

        return Measure(f"{rate.name}_{side}_only", "Patients", COUNT, of_pair=of_pair)

    return alone("first", "second"), alone("second", "first")


def _auc(sample: Sample) -> Estimate:
    if sample.folds is not None:
        return fold_auc(sample.truth, sample.scores, sample.folds, sample.level, sample.patients)
    return stats.auc(sample.truth, sample.scores, sample.level, sample.patients)


def _auc_difference(pair: Pair) -> Estimate:
    first, second = pair.first, pair.second
    scores = first.scores, second.scores
    if (folds := second.folds if first.folds is None else first.folds) is not None:
        return fold_auc_difference(first.truth, *scores, folds, pair.level, first.patients)
    return stats.auc_difference(first.truth, *scores, pair.level, first.patients)


def _observed(sample: Sample) -> Estimate:
    return stats.rate(sample.truth, sample.options.proportion, sample.level, sample.patients)


def _mean_risk(sample: Sample) -> Estimate:
    if not (n := len(sample.scores)):
        return Estimate.not_estimable("no patients", 0, "mean")
    return Estimate(float(sample.scores.mean()), n=n, method="mean")


def _agreement(formula: Callable[..., Estimate], label: str, unit: Unit = PERCENT) -> Measure:
    def of_pair(pair: Pair) -> Estimate:
        return formula(pair.everyone, pair.options.proportion, pair.level)

    return Measure(formula.__name__, label, unit, of_pair=of_pair)


def _beyond_chance(formula: Callable[..., Estimate], label: str) -> Measure:
    def of_pair(pair: Pair) -> Estimate:
        return formula(pair.everyone, level=pair.level)

    return Measure(formula.__name__, label, COEFFICIENT, of_pair=of_pair)


def _positive_rate(side: str) -> Measure:
    def of_pair(pair: Pair) -> Estimate:
        own: Sample = getattr(pair, side)
        return stats.rate(own.calls, pair.options.proportion, pair.level, own.patients)

    return Measure(f"{side}_positive_rate", "Positive results", PERCENT, of_pair=of_pair)


# One set of calls against the reference standard, or the difference between two
TP, FP = _cell("tp", "True positives"), _cell("fp", "False positives")
FN, TN = _cell("fn", "False negatives"), _cell("tn", "True negatives")
SENSITIVITY = _rate(stats.sensitivity, "Sensitivity", partial(_rate_difference, "sensitivity"))
SPECIFICITY = _rate(stats.specificity, "Specificity", partial(_rate_difference, "specificity"))
ACCURACY = _rate(stats.accuracy, "Accuracy")
PPV = _rate(stats.ppv, "Positive predictive value", partial(_difference, "ppv"))
NPV = _rate(stats.npv, "Negative predictive value", partial(_difference, "npv"))
PPV_AT_PREVALENCE = _at_prevalence(stats.ppv, "Positive predictive value")
NPV_AT_PREVALENCE = _at_prevalence(stats.npv, "Negative predictive value")
LR_POSITIVE = _ratio(stats.lr_positive, "Positive likelihood ratio")
LR_NEGATIVE = _ratio(stats.lr_negative, "Negative likelihood ratio")
YOUDEN = replace(
    _coefficient("youden", "Youden’s J", stats.youden),
    of_pair=partial(_difference, "youden"),
)
F1 = _coefficient("f1", "F1", partial(stats.f_score, beta=1))
F2 = _coefficient("f2", "F2", partial(stats.f_score, beta=2))
AUC = Measure("auc", "AUC", AREA, _auc, _auc_difference, subtracts=True, needs_scores=True)
_, _, WEIGHTED_F2 = CLASS_WEIGHTED = tuple(
    _coefficient(
        f"weighted_{name}",
        f"Class-weighted {words}",
        lambda table, level, name=name: stats.class_weighted(table, name, level=level),
    )
    for name, words in (("precision", "precision"), ("recall", "recall"), ("f2", "F2"))
)
SLOPE = _of_risks("slope", "Calibration slope", COEFFICIENT, stats.calibration_slope)
INTERCEPT = _of_risks(
    "intercept", "Calibration intercept", units.SIGNED, stats.calibration_intercept
)
BRIER = _of_risks("brier", "Brier score", AREA, stats.brier_score)
OBSERVED = Measure("observed_share", "Share of cases", PERCENT, _observed, share=True)
MEAN_RISK = Measure("mean_risk", "Mean predicted risk", PERCENT, _mean_risk, needs_scores=True)

RATES = (SENSITIVITY, SPECIFICITY)
BASIC = (TP, FP, FN, TN, *RATES, ACCURACY)
AT_PREVALENCE = (PPV_AT_PREVALENCE, NPV_AT_PREVALENCE)
STANDARD = (*BASIC, PPV, NPV, *AT_PREVALENCE, LR_POSITIVE, LR_NEGATIVE, YOUDEN, F1, F2, AUC)
CALIBRATION = (SLOPE, INTERCEPT, BRIER)
DISCORDANT = {rate: _discordant(rate, rate is SENSITIVITY) for rate in RATES}

# Two tests against each other
AGREEMENT = _agreement(stats.agreement, "Agreement")
POSITIVE_AGREEMENT = _agreement(stats.positive_agreement, "Positive agreement")
NEGATIVE_AGREEMENT = _agreement(stats.negative_agreement, "Negative agreement")
PABAK = _agreement(stats.pabak, "PABAK", COEFFICIENT)
KAPPA, AC1 = _beyond_chance(stats.kappa, "Kappa"), _beyond_chance(stats.ac1, "AC1")
POSITIVE_RATES = (_positive_rate("first"), _positive_rate("second"))
AGREEMENTS = (AGREEMENT, POSITIVE_AGREEMENT, NEGATIVE_AGREEMENT, PABAK, KAPPA, AC1, *POSITIVE_RATES)
