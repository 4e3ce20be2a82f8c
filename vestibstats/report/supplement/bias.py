"""Every model without the tests that defined the classes, and with the unlabelled patients."""

from vestibstats.report.brief import Brief
from vestibstats.report.cells import cell, heading, size
from vestibstats.report.supplement.parts import bounds
from vestibstats.report.tables import Line, table
from vestibstats.report.topic import Topic, section
from vestibstats.report.topics import accuracy
from vestibstats.report.topics.subjects import COMPARED, Subject
from vestibstats.results.keys import Family
from vestibstats.results.measures import ACCURACY
from vestibstats.study.options import OVERALL


def topic(brief: Brief) -> Topic:
    if brief.study.primary_test != OVERALL:
        return Topic()
    say, family = brief.prose("supplement/bias"), Family.WITHOUT_DEFINING
    models = [Subject(brief, own) for own in accuracy.shown_models(brief)]
    lines: list[Line] = [
        [model.name, size(judged), *(cell(model.row(family, own)) for own in COMPARED)]
        for model in models
        if (judged := model.row(family, ACCURACY))
    ]
    without = table(say, "incorporation", ["Model", "n", *map(heading, COMPARED)], lines)
    blocks = without, bounds(say, "Model", models)
    return Topic(sections=[section("bias-checks", "Possible biases", *blocks)])
