"""How far the accuracy could be biased by the reference standard."""

from vestibstats.analysis.findings import Analysis
from vestibstats.render.document import Block, Section, Table, text
from vestibstats.report import numbers
from vestibstats.report.measures import MEASURES
from vestibstats.report.models import flow_count, name_list, primary_model
from vestibstats.report.sections.accuracy import both_rates
from vestibstats.report.sections.pconf_names import NAMES
from vestibstats.report.tables import PRIMARY, sensitivity_specificity_table
from vestibstats.study.options import OVERALL

CASES = {"worst-case": "Worst case", "accuracy": "Observed", "best-case": "Best case"}


def cautions(analysis: Analysis) -> list[str]:
    """The short form, for the first page."""
    found, defining = [], analysis.cohort.defined_by
    if defining is None:
        found.append(
            "Whether any of the measures helped to define the diagnosis is **not stated**. If one "
            "did, accuracy is overstated."
        )
    elif defining:
        found.append(
            f"**Incorporation bias:** {_defining(analysis)} helped to define the diagnosis, so "
            "accuracy is likely to be overstated (@sec-bias)."
        )
    if flow_count(analysis, "unlabelled"):
        words = "Accuracy describes the labelled patients only."
        if _bounded_models(analysis):
            words += f" Had the others been verified, {_range(analysis)}."
        found.append(words)
    return found


def section(analysis: Analysis) -> Section:
    blocks = [*_incorporation(analysis), *_verification(analysis)]
    if analysis.cohort.study.model != "given":
        blocks.append(
            "**Generalisation.** All estimates come from cross-validation within one data set. "
            "They do not show how the classifiers would do with other equipment, referral "
            "patterns or reasons for skipping a test."
        )
    if stated := analysis.cohort.study.report.about.get("limitations"):
        blocks.append(f"**Stated by the authors.** {text(stated)}")
    if analysis.warnings:
        blocks += [
            "**Warnings from the data.**",
            "\n".join(f"- {text(w)}" for w in analysis.warnings),
        ]
    return Section("bias", "Bias and limitations", blocks)


def _defining(analysis: Analysis) -> str:
    cohort = analysis.cohort
    return name_list([cohort.label(column) for column in cohort.defined_by or []], noun="measures")


def _name(model: str) -> str:
    return {"given": "the overall call", **NAMES}.get(model, model)


def _incorporation(analysis: Analysis) -> list[Block]:
    defining, estimates = analysis.cohort.defined_by, analysis.estimates
    if defining is None:
        return [
            "**Incorporation bias.** Whether any predictor helped to define the reference standard "
            "is not stated. A predictor that did would make the accuracy look better than it is."
        ]
    if not defining:
        return ["**Incorporation bias.** The study states that no predictor defined the outcome."]
    words = (
        f"**Incorporation bias.** The reference standard was defined with the help of "
        f"{_defining(analysis)}, which the calls also use."
    )
    models = [row.model for row in estimates.select("without-defining", measure="sensitivity")]
    if not models:
        return [f"{words} Too little remains without them to repeat the analysis."]
    model = primary_model(analysis)
    lines = [
        line
        for heading, of in (("All predictors", "accuracy"), ("Without them", "without-defining"))
        for line in [(heading, None), *((_name(m), (of, m, OVERALL)) for m in models)]
    ]
    return [
        f"{words} Without {'them' if len(defining) > 1 else 'it'}, {_name(model)} had "
        f"{both_rates(analysis, model, of='without-defining')} (@tbl-incorporation). Other "
        "measures may carry the same information, so this need not remove all of the bias.",
        sensitivity_specificity_table(
            estimates,
            "incorporation",
            "Overall accuracy with and without the predictors that defined the outcome.",
            "Model",
            lines,
        ),
    ]


def _bounded_models(analysis: Analysis) -> list[str]:
    return [row.model for row in analysis.estimates.select("best-case", measure="sensitivity")]


def _range(analysis: Analysis) -> str:
    model = primary_model(analysis)
    sensitivity, specificity = (
        " and ".join(
            numbers.in_prose(analysis.estimates[case, model, OVERALL, measure])
            for case in ("worst-case", "best-case")
        )
        for measure in PRIMARY
    )
    return (
        f"the sensitivity of {_name(model)} could lie between {sensitivity}, and its specificity "
        f"between {specificity}"
    )


def _verification(analysis: Analysis) -> list[Block]:
    if not (unlabelled := flow_count(analysis, "unlabelled")):
        return []
    words = (
        f"**Verification bias.** The reference standard is missing for "
        f"{numbers.counted(unlabelled, 'patient')}, who may be the hardest to classify "
        "[@kosinski2003]."
    )
    if not (models := _bounded_models(analysis)):
        return [words]
    body = []
    for model in models:
        body += [[_name(model)]] * (len(models) > 1)
        for measure in (*PRIMARY, "accuracy"):
            rows = [analysis.estimates[case, model, OVERALL, measure] for case in CASES]
            body.append([MEASURES[measure].heading, *(numbers.percent(r.estimate) for r in rows)])
    return [
        f"{words} Had they been verified, {_range(analysis)} (@tbl-bounds).",
        Table(
            "bounds",
            "Bounds on the overall accuracy had the unlabelled patients been verified.",
            ["Measure", *CASES.values()],
            body,
            notes=[
                "The worst case takes every call on an unlabelled patient to be wrong, the best "
                "case right. These are logical bounds, not confidence limits."
            ],
        ),
    ]
