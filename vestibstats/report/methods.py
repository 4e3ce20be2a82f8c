"""The Methods, written from the options that the study really used."""

from collections.abc import Sequence

from vestibstats.render.document import Section
from vestibstats.report.brief import Brief
from vestibstats.report.prose import Prose
from vestibstats.report.topic import Topic, section

MOST_TESTS_NAMED = 15


def build(brief: Brief, topics: Sequence[Topic]) -> Section:
    say = brief.prose("methods")
    opening = say("data"), _tests(brief, say)
    data = [own for topic in topics for own in topic.data]
    models = [own for topic in topics for own in topic.models]
    statistics = [own for topic in topics for own in topic.statistics]
    parts = [
        section("methods-data", say("data-title"), *opening, *data, say("planned")),
        section("methods-models", "Models" if brief.learns else "Index tests", *models),
        section("methods-validation", "Validation", say("validation") if brief.learns else None),
        section("methods-statistics", "Statistical analysis", *statistics, say("software")),
    ]
    return Section("methods", "Methods", [part for part in parts if part])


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
