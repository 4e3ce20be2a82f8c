"""The first page: a structured abstract, and the cautions that apply."""

from collections.abc import Sequence

from vestibstats.render.document import Abstract, Block, Callout
from vestibstats.report.brief import Brief
from vestibstats.report.prose import joined
from vestibstats.report.topic import Topic
from vestibstats.report.topics import patients

MOST_TESTS_SPELT = 8


def blocks(brief: Brief, topics: Sequence[Topic]) -> list[Block]:
    cohort, say = brief.cohort, brief.prose("abstract")
    sizes = {"tests": len(cohort.tests), "columns": cohort.X.shape[1]}
    full = [f"{name} ({test})" for test, name in brief.test_names.items()]
    spelt = full if len(full) <= MOST_TESTS_SPELT and len(full) == len(cohort.tests) else []
    parts = {
        "Objective": say("objective", **sizes),
        "Data source": say("source", simulated=cohort.simulated),
        "Patients": patients.summary(brief),
        "Methods": say("methods" if brief.learns else "given", spelt=spelt, **sizes),
        "Results": joined(*(topic.finding for topic in topics)),
        "Conclusion": joined(*(topic.conclusion for topic in topics)),
    }
    found: list[Block] = [Abstract([(label, words) for label, words in parts.items() if words])]
    if cautions := [caution for topic in topics for caution in topic.cautions]:
        found.append(Callout("Cautions", "\n".join(f"- {own}" for own in cautions), "warning"))
    return found
