"""How accurate the primary model was, beside the other models and the baselines."""

from vestibstats.render.document import Section, Table
from vestibstats.report.brief import Brief
from vestibstats.report.cells import bare, cell, heading, size
from vestibstats.report.prose import Prose, joined, plain_rates
from vestibstats.report.tables import Line, groups, run_once, table
from vestibstats.report.topic import Topic, section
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
    if brief.primary != calls.RUN2 and not brief.co_trained:
        apart.add(calls.RUN2)  # it equals run1
    return [model for model in brief.models if model not in apart]


def yardstick(brief: Brief) -> Measure:
    """The measure by which the primary model is compared: the one that it aims at."""
    if calls.PCONF in brief.models:
        return F2
    return YOUDEN if brief.primary in calls.RUNS else AUC


def _prose(brief: Brief) -> Prose:
    primary = {own.name: brief.row(brief.primary, own) for own in (*RATES, AUC, F2)}
    ppv, npv = (brief.row(brief.primary, own) for own in measures.AT_PREVALENCE)
    return brief.prose(
        "accuracy",
        **primary,
        ppv=ppv,
        npv=npv,
        yardstick=yardstick(brief).label,
        by_f2=yardstick(brief) == F2,
    )


def _rivals(brief: Brief) -> dict[str, Row]:
    """The primary model minus each other model that uses the results."""
    rivals = [own for own in shown_models(brief)[1:] if own not in NO_RESULTS]
    gaps = {own: brief.difference(brief.primary, own, yardstick(brief)) for own in rivals}
    return {own: gap for own, gap in gaps.items() if gap and gap.estimable}


def _uptake(brief: Brief, say: Prose, passage: str) -> str:
    """Said only if who was measured predicts the outcome by itself."""
    auc = brief.quoted(calls.UPTAKE, AUC)
    if not (auc and auc.conf_low > 0.5 and auc.estimate >= TELLING_UPTAKE):
        return ""
    rows = {own.name: brief.row(calls.UPTAKE, own) for own in (*RATES, AUC)}
    return say(passage, **rows, used=brief.study.stacked.use_missingness)


def _finding(brief: Brief, say: Prose) -> str:
    rivals = _rivals(brief)
    clauses = [
        say("rival", name=brief.phrase(own), own=brief.row(own, yardstick(brief)))
        for own in PLAIN
        if own in rivals
    ]
    baselines = say("against", clauses=clauses) if clauses else ""
    return joined(say("finding"), baselines, _uptake(brief, say, "uptake"))


def _conclusion(brief: Brief, say: Prose) -> str:
    if not brief.row(brief.primary, AUC).conf_low > 0.5:
        return say("chance")
    rivals = _rivals(brief)
    better = [brief.phrase(own) for own, gap in rivals.items() if gap.conf_high < 0]
    plain = {brief.phrase(own): gap for own, gap in rivals.items() if own in PLAIN}
    # Where many patients are cases, F2 is hard to raise above that of no model at all.
    everyone = brief.difference(brief.primary, calls.ALL_POSITIVE, F2)
    if everyone and not everyone.conf_low > 0:
        plain[brief.phrase(calls.ALL_POSITIVE)] = everyone
    informs = brief.row(brief.primary, YOUDEN).conf_low > 0
    return say(
        "conclusion",
        rates=plain_rates(*([brief.row(brief.primary, rate)] for rate in RATES)),
        informs=informs,
        better=better,
        beaten=[name for name, gap in plain.items() if gap.conf_low > 0],
        level_with=[name for name, gap in plain.items() if not gap.conf_low > 0],
        leads=informs and all(gap.estimate >= 0 for gap in rivals.values()),
        external=bool(brief.cohort.external),
    )


def _section(brief: Brief, say: Prose) -> Section | None:
    cases = round(1000 * brief.prevalence)
    missed = round(cases * (1 - brief.row(brief.primary, SENSITIVITY).estimate))
    alarms = round((1000 - cases) * (1 - brief.row(brief.primary, SPECIFICITY).estimate))
    threshold = brief.estimates.get(Family.FITTED, brief.primary, quantities.THRESHOLD)
    opening = say("opening", cases=cases, missed=missed, alarms=alarms, threshold=threshold)
    rivals = _ranking(brief, say), _best_test(brief, say), _uptake(brief, say, "uptake-matters")
    blocks = opening, joined(*rivals), _table(brief, say), *performance.blocks(brief)
    title = "Accuracy in internal validation" if brief.cohort.external else "Accuracy"
    return section("accuracy", title, *blocks)


def _ranking(brief: Brief, say: Prose) -> str:
    rivals = {brief.phrase(own): gap for own, gap in _rivals(brief).items()}
    ahead = [name for name, gap in rivals.items() if gap.conf_low > 0]
    behind = [name for name, gap in rivals.items() if gap.conf_high < 0]
    unclear = [name for name in rivals if name not in ahead + behind]
    sorts = {"ahead": ahead, "behind": behind, "unclear": unclear}
    clauses = [say(passage, models=models) for passage, models in sorts.items() if models]
    return say("ranking", clauses=clauses) if clauses else ""


def _best_test(brief: Brief, say: Prose) -> str:
    chosen = brief.estimates.select(Family.SELECTION, model=calls.BEST_TEST)
    if not chosen:
        return ""
    test, times, folds = brief.test(chosen[0].key.test), int(chosen[0].k), int(chosen[0].n)
    lacking = int(brief.row(brief.primary, AUC).n - brief.row(calls.BEST_TEST, AUC).n)
    return say("best-test", test=test, times=times, folds=folds, lacking=lacking)


def _table(brief: Brief, say: Prose) -> Table | None:
    measure, models = yardstick(brief), shown_models(brief)
    score = F2 if measure == F2 else AUC

    def line(model: str) -> Line:
        shown = bare if model == calls.ALL_POSITIVE else cell  # its rates are fixed by definition
        rates = [shown(brief.row(model, own)) for own in RATES]
        scores = brief.row(model, score), brief.difference(brief.primary, model, measure)
        return [brief.name(model), size(brief.row(model, AUC)), *rates, *map(cell, scores)]

    body = {
        "Primary model": [line(brief.primary)],
        "Other models": [line(own) for own in models[1:] if own not in PLAIN + NO_RESULTS],
        "Baselines": [line(own) for own in models[1:] if own in PLAIN + NO_RESULTS],
    }
    return table(
        say,
        "models",
        ["Model", "n", *map(heading, (*RATES, score)), f"{measure.label}: primary minus this"],
        groups(body),
        notes=run_once(brief, models),
        explain=True,
        uptake=calls.UPTAKE in models,
    )


def topic(brief: Brief) -> Topic:
    say, describe = _prose(brief), brief.prose("models")
    # The topics of co-training and PConf describe their own models.
    described = describe(brief.primary) if brief.primary in describe else ""
    return Topic(
        finding=_finding(brief, say),
        conclusion=_conclusion(brief, say),
        models=[joined(describe("primary"), described)],
        statistics=[say("statistics", risks=performance.gives_risks(brief))],
        sections=[_section(brief, say)],
        extras=performance.single_panels(brief),
    )


def comparators(brief: Brief) -> Topic:
    say, models = brief.prose("models"), shown_models(brief)
    words = [say(f"beside-{own}") for own in models[1:] if f"beside-{own}" in say]
    if {calls.STACKED, calls.LOGISTIC} & set(models):
        words.append(say("threshold", point=brief.study.operating_point))
    return Topic(models=[joined(*words)])
