"""The Methods, written from the options that the study really used."""

from collections.abc import Sequence

from vestibstats.render.document import Section
from vestibstats.report.brief import Brief, Topic
from vestibstats.report.prose import Prose, joined
from vestibstats.results import quantities
from vestibstats.results.keys import Patients

MOST_TESTS_NAMED = 15


def section(brief: Brief, topics: Sequence[Topic]) -> Section:
    say, learns = brief.prose("methods"), brief.study.kind.learns
    data = say(
        "data", simulated=brief.cohort.simulated, unlabelled=brief.count(Patients.UNLABELLED)
    )
    more = [own for topic in topics for own in topic.data(brief)]
    models = [own for topic in topics for own in topic.models(brief)]
    statistics = [own for topic in topics for own in topic.statistics(brief)]
    parts = [
        Section(
            "methods-data", say("data-title"), [data, _tests(brief, say), *more, say("planned")]
        ),
        Section("methods-models", "Models" if learns else "Index tests", models),
    ]
    if learns:
        validation = say(
            "validation",
            repeats=brief.analysis.repeats,
            hidden=brief.count(quantities.HIDDEN),
            unlabelled=brief.count(Patients.UNLABELLED),
        )
        parts.append(Section("methods-validation", "Validation", [validation]))
    parts.append(
        Section("methods-statistics", "Statistical analysis", [*statistics, say("software")])
    )
    return Section("methods", "Methods", [part for part in parts if part.blocks])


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
    return joined(
        say("tests", tests=shown, count=len(described), columns=cohort.X.shape[1], grouped=grouped)
    )
