"""The names in print of a PConf study's models and features."""

from collections.abc import Iterable

from vestibstats.analysis.findings import Analysis, Row
from vestibstats.report.models import name_list
from vestibstats.study.options import OVERALL

PCONF, EXTENDED, ALL_POSITIVE = "pconf", "pconf-extended", "all-positive"
_COMPARATORS = {"logistic": "Logistic regression", "svm": "SVM", "random-forest": "Random forest"}
NAMES = {
    PCONF: "PConf",
    EXTENDED: "Extended PConf",
    **_COMPARATORS,
    **{f"{model}-tuned": f"{name}, tuned" for model, name in _COMPARATORS.items()},
    ALL_POSITIVE: "Everyone positive",
}
TUNED_NOTE = "Tuned: with the threshold chosen for F2 inside each training set."


def models(analysis: Analysis) -> list[str]:
    return [row.model for row in analysis.estimates.select("accuracy", measure="f2")]


def row_of(analysis: Analysis, model: str, measure: str, of: str = "accuracy") -> Row:
    return analysis.estimates[of, model, OVERALL, measure]


def in_sentence(model: str) -> str:
    words = {
        PCONF: "PConf",
        EXTENDED: "extended PConf",
        "logistic": "logistic regression",
        "svm": "the SVM",
        "random-forest": "the random forest",
        ALL_POSITIVE: "calling everyone positive",
    }[model.removesuffix("-tuned")]
    return words + " with a tuned threshold" * model.endswith("-tuned")


def feature_list(analysis: Analysis, columns: Iterable[str]) -> str:
    return name_list([analysis.cohort.label(column) for column in columns], 8, "measures")


def final_features(analysis: Analysis) -> list[str]:
    return list(analysis.details["pconf-choices"].at[0, "features"])
