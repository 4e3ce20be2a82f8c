"""How accurate the primary model was, beside the other models and the baselines."""

from vestibstats.render.cells import Cell, Group
from vestibstats.render.document import Block, Section, Table
from vestibstats.report.brief import Brief, Topic
from vestibstats.report.cells import bare, cell, heading, reasons, run_once, size
from vestibstats.report.prose import Prose, Worded, joined
from vestibstats.report.topics import performance
from vestibstats.results import calls, measures, quantities
from vestibstats.results.estimates import Row
from vestibstats.results.keys import Family
from vestibstats.results.measures import AUC, F2, RATES, SENSITIVITY, SPECIFICITY, YOUDEN, Measure

PLAIN = (calls.LOGISTIC, calls.tuned_name(calls.LOGISTIC), calls.BEST_TEST)
NO_RESULTS = (calls.UPTAKE, calls.ALL_POSITIVE)  # the baselines that look at no test result
TELLING_UPTAKE = 0.6  # an AUC


def shown_models(brief: Brief) -> list[str]:
    """The models of the main table. The published votes have a table of their own."""
    apart = {calls.PAPER_RUN1, *calls.PAPER_READINGS, *brief.untuned}
    if not brief.cohort.X.isna().any(axis=None):
        apart.add(calls.UPTAKE)
    if brief.primary != calls.RUN2 and not brief.estimates.select(Family.PSEUDO_LABELS):
        apart.add(calls.RUN2)  # it equals run1
    return [model for model in brief.models if model not in apart]


def yardstick(brief: Brief) -> Measure:
    """The measure by which the primary model is compared: the one that it aims at."""
    if calls.PCONF in brief.models:
        return F2
    return YOUDEN if brief.primary in calls.RUNS else AUC


def beats_chance(brief: Brief) -> bool:
    return brief.row(brief.primary, AUC).conf_low > 0.5


def uptake_tells(brief: Brief) -> bool:
    """Whether who was measured predicts the outcome by itself."""
    if calls.UPTAKE not in brief.models:
        return False
    auc = brief.row(calls.UPTAKE, AUC)
    return auc.conf_low > 0.5 and auc.estimate >= TELLING_UPTAKE


def _prose(brief: Brief) -> Prose:
    primary = {own.name: brief.row(brief.primary, own) for own in (*RATES, AUC, F2)}
    ppv, npv = (brief.row(brief.primary, own) for own in measures.AT_PREVALENCE)
    return brief.prose(
        "accuracy",
        **primary,
        ppv=ppv,
        npv=npv,
        prevalence=brief.prevalence,
        yardstick=yardstick(brief).label,
        by_f2=yardstick(brief) == F2,
    )


def _rivals(brief: Brief) -> dict[str, Row]:
    """The primary model minus each other model that uses the results."""
    rivals = [own for own in shown_models(brief)[1:] if own not in NO_RESULTS]
    gaps = {own: brief.difference(brief.primary, own, yardstick(brief)) for own in rivals}
    return {own: gap for own, gap in gaps.items() if gap and gap.estimable}


def _against(brief: Brief, say: Prose, models: list[str]) -> Worded:
    rivals = _rivals(brief)
    clauses = [
        say("rival", name=brief.phrase(own), own=brief.row(own, yardstick(brief)), gap=rivals[own])
        for own in models
        if own in rivals
    ]
    return say("against", clauses=clauses) if clauses else Worded()


def _uptake(brief: Brief, say: Prose, passage: str) -> str:
    rows = {own.name: brief.row(calls.UPTAKE, own) for own in (*RATES, AUC)}
    return say(passage, **rows, used=brief.study.stacked.use_missingness)


def _finding(brief: Brief) -> str:
    say = _prose(brief)
    baselines = _against(brief, say, [own for own in PLAIN if own in brief.models])
    return joined(
        say("finding"), baselines, _uptake(brief, say, "uptake") if uptake_tells(brief) else ""
    )


def _conclusion(brief: Brief) -> str:
    say = _prose(brief)
    if not beats_chance(brief):
        return say("chance")
    rivals = _rivals(brief)
    better = [brief.phrase(own) for own, gap in rivals.items() if gap.conf_high < 0]
    plain = {brief.phrase(own): gap for own, gap in rivals.items() if own in PLAIN}
    found, alarms = brief.row(brief.primary, SENSITIVITY), brief.row(brief.primary, SPECIFICITY)
    return say(
        "conclusion",
        found=round(100 * found.estimate),
        alarms=100 - round(100 * alarms.estimate),
        better=better,
        beaten=[name for name, gap in plain.items() if gap.conf_low > 0],
        level_with=[name for name, gap in plain.items() if not gap.conf_low > 0],
        external=bool(brief.cohort.external),
    )


def _primary(brief: Brief) -> list[str]:
    """The topics of co-training and PConf describe their own models."""
    say = brief.prose("models")
    return [joined(say("primary"), say(brief.primary) if brief.primary in say else "")]


def _comparators(brief: Brief) -> list[str]:
    say, models = brief.prose("models"), shown_models(brief)
    words = [say(f"beside-{own}") for own in models[1:] if f"beside-{own}" in say]
    if {calls.STACKED, calls.LOGISTIC} & set(models):
        words.append(say("threshold", point=brief.study.operating_point))
    return [joined(*words)] if words else []


def _statistics(brief: Brief) -> list[str]:
    return [_prose(brief)("statistics", risks=performance.gives_risks(brief))]


def _sections(brief: Brief) -> list[Section]:
    say = _prose(brief)
    cases = round(1000 * brief.prevalence)
    missed = round(cases * (1 - brief.row(brief.primary, SENSITIVITY).estimate))
    alarms = round((1000 - cases) * (1 - brief.row(brief.primary, SPECIFICITY).estimate))
    threshold = brief.estimates.get(Family.FITTED, brief.primary, quantities.THRESHOLD)
    opening = say("opening", cases=cases, missed=missed, alarms=alarms, threshold=threshold)
    blocks: list[Block] = [
        opening,
        joined(_ranking(brief, say), _best_test(brief, say), _baseline(brief, say)),
        _table(brief, say),
    ]
    title = "Accuracy in internal validation" if brief.cohort.external else "Accuracy"
    return [Section("accuracy", title, [*filter(None, blocks), *performance.blocks(brief)])]


def _ranking(brief: Brief, say: Prose) -> str:
    rivals = {brief.phrase(own): gap for own, gap in _rivals(brief).items()}
    ahead = [name for name, gap in rivals.items() if gap.conf_low > 0]
    behind = [name for name, gap in rivals.items() if gap.conf_high < 0]
    unclear = [name for name in rivals if name not in ahead + behind]
    groups = {"ahead": ahead, "behind": behind, "unclear": unclear}
    clauses = [say(passage, models=models) for passage, models in groups.items() if models]
    return say("ranking", clauses=clauses) if clauses else ""


def _best_test(brief: Brief, say: Prose) -> str:
    chosen = brief.estimates.select(Family.SELECTION, model=calls.BEST_TEST)
    if not chosen:
        return ""
    test, times, folds = brief.test(chosen[0].key.test), int(chosen[0].k), int(chosen[0].n)
    lacking = int(brief.row(brief.primary, AUC).n - brief.row(calls.BEST_TEST, AUC).n)
    return say("best-test", test=test, times=times, folds=folds, lacking=lacking)


def _baseline(brief: Brief, say: Prose) -> str:
    return _uptake(brief, say, "uptake-matters") if uptake_tells(brief) else ""


def _table(brief: Brief, say: Prose) -> Table:
    measure, models = yardstick(brief), shown_models(brief)
    columns = [*RATES, AUC] if measure != F2 else [*RATES, F2]
    shown: list[Row | None] = []

    def line(model: str) -> list[Cell]:
        rows: list[Row | None] = [brief.row(model, own) for own in columns]
        rows.append(brief.difference(brief.primary, model, measure))
        shown.extend(rows)
        cells = list(map(cell, rows))
        if model == calls.ALL_POSITIVE:  # its rates are fixed by definition
            cells[: len(RATES)] = map(bare, rows[: len(RATES)])
        return [brief.name(model), size(brief.row(model, AUC)), *cells]

    groups = {
        "Primary model": models[:1],
        "Other models": [own for own in models[1:] if own not in PLAIN + NO_RESULTS],
        "Baselines": [own for own in models[1:] if own in PLAIN + NO_RESULTS],
    }
    body = [Group(name, [line(model) for model in own]) for name, own in groups.items() if own]
    header = ["Model", "n", *map(heading, columns), f"{measure.label}: primary minus this"]
    note = say(
        "table-note",
        repeats=brief.analysis.repeats,
        uptake=calls.UPTAKE in models,
        best=calls.BEST_TEST in models,
    )
    return Table(
        "models",
        say("table"),
        header,
        body,
        notes=[note, *run_once(brief, models), *reasons(shown)],
    )


TOPIC = Topic(
    finding=_finding,
    conclusion=_conclusion,
    models=_primary,
    statistics=_statistics,
    sections=_sections,
    extras=performance.single_panels,
).only_if(lambda brief: brief.study.kind.learns)
COMPARATORS = Topic(models=_comparators).only_if(lambda brief: brief.study.kind.learns)
