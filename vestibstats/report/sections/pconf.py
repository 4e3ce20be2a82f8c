"""A PConf study's share of each part of the report."""

from vestibstats.analysis.findings import Analysis
from vestibstats.render.document import Block, Section, Table, listed
from vestibstats.report import numbers
from vestibstats.report.models import class_names
from vestibstats.report.sections import pconf_accuracy, pconf_claims, pconf_features, pconf_figures
from vestibstats.report.sections.pconf_names import (
    ALL_POSITIVE,
    EXTENDED,
    NAMES,
    PCONF,
    TUNED_NOTE,
    row_of,
)

COMPARATORS = {
    "svm": "a support vector machine (SVM) with a radial kernel [@cortes1995]",
    "random-forest": "a random forest [@breiman2001]",
}


def headline(analysis: Analysis) -> list[Block]:
    positive, negative = class_names(analysis)

    def rates(model: str) -> list[str]:
        return [
            numbers.in_prose(row_of(analysis, model, m)) for m in ("sensitivity", "specificity")
        ]

    found, cleared = rates(PCONF)
    extended_found, extended_cleared = rates(EXTENDED)
    sentences = [
        "**Main result.** PConf, our reading of a published method, rates each patient’s risk from "
        f"a few continuous measures. It found {found} of the {positive} patients and correctly "
        f"cleared {cleared} of the {negative} patients. Its extension, which uses every measure, "
        f"found {extended_found} and cleared {extended_cleared} (@tbl-headline).",
        pconf_accuracy.verdict(analysis),
        *pconf_accuracy.against_everyone_positive(analysis),
    ]
    return [" ".join(sentences), _headline_table(analysis)]


def _headline_table(analysis: Analysis) -> Table:
    return pconf_accuracy.rates_table(
        analysis,
        "headline",
        "Accuracy of the fitted models on held-out patients, in the first division into folds.",
        [PCONF, EXTENDED, "logistic-tuned", ALL_POSITIVE],
        [f"F2 runs from 0 to 1 and counts a missed patient as four false alarms. {TUNED_NOTE}"],
    )


def methods(analysis: Analysis) -> list[Block]:
    return [_pconf(analysis), _extended(), _comparators(analysis), _scores()]


def _pconf(analysis: Analysis) -> str:
    candidates = len(analysis.estimates.select("selection", measure="chosen"))
    smaller = min(row_of(analysis, PCONF, measure).n for measure in ("sensitivity", "specificity"))
    # A training set holds at least half of a class, rounded down.
    limit = " with fewer members than either class has patients" * (candidates >= smaller // 2)
    search = (
        f"Every subset of these measures{limit} was tried"
        if analysis.details["pconf-choices"].at[0, "exhaustive"]
        else "Measures were added one at a time while F2 rose, each tried"
    )
    return (
        f"**{NAMES[PCONF]}** (positive confidence) [@jansari2020] uses the continuous measures "
        f"({numbers.count(candidates)} here), with the training median in place of a missing "
        "value. The paper gives no formula; we take the confidence to be the posterior "
        "probability of the positive class from one full-covariance Gaussian for each class. A "
        "patient is called positive when it exceeds *k* times the training prevalence. "
        f"{search} with each *k* from 0.25, in steps of 0.25, that keeps the threshold below 1. "
        "The best F2 on the training patients won, ties going to fewer measures. The method is "
        "not Ishida’s of the same name [@ishida2018]."
    )


def _extended() -> str:
    return (
        f"**{NAMES[EXTENDED]}** uses every measure that varies, discrete ones too, and imputes "
        "nothing: each patient is judged on the values observed. Its two Gaussians share one "
        "covariance, whose correlations are shrunk towards zero. A further cross-validation inside "
        "each training set chose the shrinkage, whether the covariance weights patients or classes "
        "equally, and the scale of the continuous measures (inverse hyperbolic sine or normal "
        "scores), and calibrated the confidence by logistic regression. The threshold is the one "
        "with the best expected F2. The log odds of a call are a sum over the patient’s values."
    )


def _comparators(analysis: Analysis) -> str:
    asked = [COMPARATORS[name] for name in dict.fromkeys(analysis.cohort.study.pconf.comparators)]
    fitted = listed(["class-balanced logistic regression with a ridge penalty", *asked])
    return (
        f"**Comparators.** We fitted {fitted} to all measures, with training medians or modes in "
        "place of missing values and otherwise scikit-learn’s defaults. Each comparator is shown "
        "as it comes, and *tuned*: with the threshold from PConf’s grid that had the best F2 in a "
        "cross-validation inside the training set. Calling everyone positive shows what F2 "
        "is reached with no information."
    )


def _scores() -> str:
    return (
        "**Scores.** F2 is 5TP / (5TP + 4FN + FP), from the true positives, false negatives and "
        "false positives; it has a score interval. Precision is the positive predictive value and "
        "recall the sensitivity. Their class-weighted forms average both classes by size. "
        "*Nested* results are out-of-fold, with every search repeated inside each training set; "
        "*apparent* results score a model on the patients it was fitted to. The method-level "
        "difference between the two PConf models is the primary comparison and is not adjusted."
    )


def results(analysis: Analysis) -> list[Section]:
    return [
        *pconf_accuracy.sections(analysis),
        pconf_features.section(analysis),
        *pconf_claims.sections(analysis),
    ]


def appendices(analysis: Analysis) -> list[Section]:
    return [*pconf_figures.sections(analysis), *pconf_features.appendices(analysis)]
