"""The Methods, written from the options that the study really used."""

from collections.abc import Sequence

from vestibstats.render.document import Section
from vestibstats.report.brief import Brief
from vestibstats.report.prose import Prose
from vestibstats.report.topic import Topic, section
from vestibstats.results import calls
from vestibstats.results.keys import Patients
from vestibstats.study.models import MOST_OF_A_CLASS

MOST_TESTS_NAMED = 15


def build(brief: Brief, topics: Sequence[Topic]) -> Section:
    say = brief.prose("methods")
    opening = say("data"), _tests(brief, say)
    data = [own for topic in topics for own in topic.data]
    models = [own for topic in topics for own in topic.models]
    statistics = [own for topic in topics for own in topic.statistics]
    validation = (say("validation"), _sampled(brief, say)) if brief.learns else ()
    parts = [
        section("methods-data", say("data-title"), *opening, *data, say("planned")),
        section("methods-models", "Models" if brief.learns else "Index tests", *models),
        section("methods-validation", "Validation", *validation),
        section("methods-statistics", "Statistical analysis", *statistics, say("software")),
    ]
    return Section("methods", "Methods", [part for part in parts if part])


def _sampled(brief: Brief, say: Prose) -> str:
    votes = calls.RUNS if brief.study.cotraining.min_votes == "auto" else ()
    # A PConf study's logistic regression is scikit-learn's, which is fitted on everyone.
    logistic = () if calls.PCONF in brief.models else (calls.LOGISTIC,)
    sampling = (*votes, *logistic, calls.STACKED, calls.BEST_TEST, calls.UPTAKE)
    models = [brief.phrase(own) for own in brief.models if own in sampling]
    # Pseudo-labels can enlarge a class.
    labelled = max(brief.count(Patients.POSITIVE), brief.count(Patients.NEGATIVE))
    large = labelled + (brief.count(Patients.UNLABELLED) if votes else 0) > MOST_OF_A_CLASS
    return say("sampled", models=models, most=MOST_OF_A_CLASS) if models and large else ""


def _tests(brief: Brief, say: Prose) -> str:
    cohort = brief.cohort
    grouped = cohort.X.shape[1] > len(cohort.tests)
    described = [
        say(
            "test",
            name=brief.test(test),
            full=brief.test_names.get(test),
            columns=len(own) if grouped else 0,
        )
        for test, own in cohort.tests.items()
    ]
    shown = described if len(described) <= MOST_TESTS_NAMED else []
    return say(
        "tests", tests=shown, count=len(described), columns=cohort.X.shape[1], grouped=grouped
    )
