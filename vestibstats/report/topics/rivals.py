"""Which of a `given` study's tests did better, and what combining them did."""

from vestibstats.report.brief import Brief
from vestibstats.report.lines import Lines
from vestibstats.report.prose import Prose, joined
from vestibstats.report.topic import Topic, section
from vestibstats.report.topics.given import MOST_SENTENCES
from vestibstats.results import markers, quantities
from vestibstats.results.calls import GIVEN
from vestibstats.results.estimates import Row
from vestibstats.results.keys import Family
from vestibstats.results.measures import AUC, RATES
from vestibstats.study.combinations import AtLeast, Then, tests_in


def _shown(brief: Brief, row: Row) -> int:
    """1 or -1 for a difference that holds after Holm's adjustment; else 0."""
    return (1 if row.estimate > 0 else -1) if brief.significant(row) else 0


def _leader(lines: Lines) -> dict[str, object] | None:
    """The marker with the highest AUC, and how it fared against each of the others."""
    brief = lines.brief
    pairs = [row for row in brief.estimates.select(Family.AUC_PAIRS) if row.estimable]
    paired = dict.fromkeys(test for row in pairs for test in (row.key.test, row.key.other_test))
    if not pairs:
        return None
    areas = {test: lines.one(Family.ACCURACY, AUC, test) for test in paired}
    best = max(areas, key=lambda test: areas[test].estimate)
    fared: dict[int, list[str]] = {1: [], 0: [], -1: []}
    for row in pairs:
        if best == row.key.test:
            fared[_shown(brief, row)].append(brief.test(row.key.other_test))
        elif best == row.key.other_test:
            fared[-_shown(brief, row)].append(brief.test(row.key.test))
    return {
        "best": brief.test(best),
        "auc": areas[best],
        "above": fared[1],
        "level_with": fared[0],
        "below": fared[-1],
        "count": len(paired),
        "pairs": len(pairs),
        "differing": sum(abs(_shown(brief, row)) for row in pairs),
        "only": pairs[0] if len(pairs) == 1 else None,
        "pair": brief.pair(pairs[0]),
    }


def _against_reference(lines: Lines, say: Prose) -> str:
    brief, clauses = lines.brief, []
    compared = {rate: brief.estimates.select(Family.PAIRED, measure=rate) for rate in RATES}
    if not (first := compared[RATES[0]]):
        return ""
    for rate, rows in compared.items():
        for sign in (1, -1):
            if tests := [lines.phrase(row.key.test) for row in rows if _shown(brief, row) == sign]:
                clauses.append(say("clause", rate=rate.label.lower(), higher=sign > 0, tests=tests))
    flags = brief.estimates.select(Family.NON_INFERIORITY, measure=quantities.SHOWN)
    return say(
        "reference",
        versus=lines.phrase(brief.study.reference_test),
        clauses=clauses,
        only=[rows[0] for rows in compared.values()] if len(first) == 1 else [],
        name=lines.phrase(first[0].key.test),
        within=[lines.phrase(row.key.test) for row in flags if row.estimate],
    )


def _combination(lines: Lines, say: Prose, name: str) -> str:
    """Beside the first test that its rule names."""
    part = next(tests_in(lines.panel.combinations[name]))
    return say(
        "combination",
        name=name,
        part=lines.phrase(part),
        changes=lines.brief.rates(
            Family.COMBINATION_PAIRS, GIVEN, name, versus=GIVEN, other_test=part
        ),
        spared=lines.get(Family.COMBINATION, markers.SPARED, name),
        incomplete=lines.one(Family.COMBINATION, markers.INCOMPLETE, name),
    )


def _grades(brief: Brief, say: Prose) -> list[str]:
    rows = brief.estimates.select(Family.GRADES, measure=markers.WEIGHTED_KAPPAS["linear"])
    return [say("grades", kappa=row, pair=brief.pair(row)) for row in rows[:MOST_SENTENCES]]


def _methods(lines: Lines, say: Prose) -> str:
    rules = lines.panel.combinations
    return say(
        "combinations",
        count=len(rules),
        staged=any(isinstance(rule, Then) for rule in rules.values()),
        together=any(isinstance(rule, AtLeast) for rule in rules.values()),
        chosen=any(map(lines.panel.is_chosen, rules)),
    )


def _statistics(brief: Brief, say: Prose) -> str:
    select = brief.estimates.select
    return say(
        "statistics",
        areas=bool(select(Family.AUC_PAIRS)),
        rates=bool(select(Family.PAIRED, measure=RATES[0]) or select(Family.COMBINATION_PAIRS)),
        agreement=bool(select(Family.AGREEMENT)),
        grades=bool(select(Family.GRADES)),
        options=brief.study.statistics,
    )


def topic(brief: Brief) -> Topic:
    lines, say = Lines(brief), brief.prose("rivals")
    leader, against = _leader(lines), _against_reference(lines, say)
    rules = sorted(lines.panel.combinations, key=lambda name: name != lines.primary)
    combinations = [_combination(lines, say, name) for name in rules[:MOST_SENTENCES]]
    agreement = say("agreement") if brief.estimates.select(Family.AGREEMENT) else ""
    paragraphs = (
        say("leader", short=False, **leader) if leader else "",
        joined(against, say("reference-table")) if against else "",
        joined(*combinations, say("combination-tables")) if rules else "",
        joined(*_grades(brief, say), agreement),
    )
    return Topic(
        finding=say("leader", short=True, **leader) if leader else against,
        conclusion=say("conclusion", **leader) if leader else "",
        models=[_methods(lines, say)],
        statistics=[_statistics(brief, say)],
        sections=[section("comparison", "Comparison of the tests", *paragraphs)],
    )
