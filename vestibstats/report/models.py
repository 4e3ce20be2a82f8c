"""What every section needs to know of a study: its models, classes and head counts."""

from collections.abc import Sequence

from vestibstats.analysis.findings import Analysis, Row
from vestibstats.render.document import listed, text
from vestibstats.study.options import OVERALL

RUN_NAMES = {"run1": "run1 (labelled patients only)", "run2": "run2 (co-trained)"}


def primary_model(analysis: Analysis) -> str:
    """The model whose overall call is the study's index test."""
    return {"cotraining": "run2"}.get(analysis.cohort.study.model, analysis.cohort.study.model)


def voting_models(analysis: Analysis) -> list[str]:
    """The models that make a call for each test."""
    return {"cotraining": list(RUN_NAMES), "given": ["given"], "pconf": []}[
        analysis.cohort.study.model
    ]


def class_names(analysis: Analysis) -> tuple[str, str]:
    """The positive and the negative class, quoted, as Markdown."""
    return f"“{text(analysis.cohort.positive)}”", f"“{text(analysis.cohort.negative)}”"


def primary_row(analysis: Analysis, measure: str) -> Row:
    return analysis.estimates["accuracy", primary_model(analysis), OVERALL, measure]


def flow_count(analysis: Analysis, group: str) -> int:
    return int(analysis.estimates["flow", "cohort", OVERALL, group].estimate)


def name_list(names: Sequence[str], most: int = 5, noun: str = "tests") -> str:
    """The names as Markdown, or their number where a list would swamp the sentence."""
    short = len(names) == 1 or (len(names) <= most and sum(map(len, names)) <= 30 * most)
    shown = [f"“{text(name)}”" if " and " in name else text(name) for name in names]
    return listed(shown) if short else f"{len(names)} {noun}"


def shown_tests(analysis: Analysis) -> list[str]:
    """The tests and, if there are several, their vote."""
    tests = list(analysis.cohort.tests)
    return [*tests, OVERALL] if len(tests) > 1 else tests


def vote_rule(analysis: Analysis) -> str:
    study = analysis.cohort.study
    needed = (study.given if study.model == "given" else study.cotraining).min_votes
    tests = "any test says" if needed == 1 else f"at least {needed} tests say"
    return f"a patient is called positive if {tests} so"
