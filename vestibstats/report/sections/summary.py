"""The first page: what a clinician reads in a minute."""

from collections.abc import Sequence

from vestibstats.analysis.findings import Analysis
from vestibstats.render.document import Block, Callout, text
from vestibstats.report import numbers
from vestibstats.report.models import class_names, flow_count, primary_row
from vestibstats.report.sections import audit, bias

FEW_PATIENTS = 30
LONGEST_STATED_LIMITATIONS = 400  # letters
MOST_WARNINGS_FROM_THE_DATA = 4


def blocks(analysis: Analysis, headlines: Sequence[Block]) -> list[Block]:
    simulated = Callout(
        "Simulated data",
        "No real patient is in this cohort. The results show how the methods behave on a "
        "simulation; they are not clinical evidence and replicate no published study.",
        "warning",
    )
    cautions = "\n".join(f"- {caution}" for caution in _cautions(analysis))
    return [
        *[simulated] * analysis.cohort.simulated,
        f"**Design.** {_design(analysis)}",
        f"**Patients.** {_patients(analysis)}",
        *headlines,
        Callout("Cautions for this study", cautions, "warning"),
    ]


def _design(analysis: Analysis) -> str:
    cohort = analysis.cohort
    positive, negative = class_names(analysis)
    aim = f"telling {positive} from {negative} patients"
    tests = numbers.counted(len(cohort.tests), "test")
    if cohort.study.model == "given":
        return f"Accuracy of {tests} in {aim}. The calls were given; nothing was fitted."
    measures = numbers.counted(cohort.X.shape[1], "measure")
    source = measures if cohort.study.model == "pconf" else f"{measures} in {tests}"
    return (
        f"Accuracy of classifiers built on {source} in {aim}. Each patient was scored by models "
        f"that had not seen them ({cohort.study.folds}-fold cross-validation)."
    )


def _patients(analysis: Analysis) -> str:
    positive, negative = class_names(analysis)
    groups = {"positive": positive, "negative": negative, "unlabelled": "unlabelled"}
    sizes = [
        f"{numbers.count(size)} {name}"
        for group, name in groups.items()
        if (size := flow_count(analysis, group))
    ]
    words = f"{numbers.counted(flow_count(analysis, 'patients'), 'patient')}: {', '.join(sizes)}."
    if untested := flow_count(analysis, "no_test"):
        words += f" {numbers.count(untested)} had no result at all and got no call."
    if hidden := flow_count(analysis, "hidden"):
        words += f" The labels of {numbers.count(hidden)} were hidden from training on purpose."
    return words


def _cautions(analysis: Analysis) -> list[str]:
    cautions = bias.cautions(analysis)
    if analysis.cohort.study.model == "cotraining":
        cautions += audit.cautions(analysis)
    for name, measure in zip(class_names(analysis), ("sensitivity", "specificity"), strict=True):
        if (size := primary_row(analysis, measure).n) < FEW_PATIENTS:
            cautions.append(f"The {measure} rests on only {numbers.count(size)} {name} patients.")
    if analysis.cohort.study.model != "given":
        cautions.append("Validation is internal: accuracy may be lower in other clinics.")
    if "limitations" in analysis.cohort.study.report.about:
        cautions.append(_stated_limitations(analysis.cohort.study.report.about["limitations"]))
    cautions += [text(warning) for warning in analysis.warnings[:MOST_WARNINGS_FROM_THE_DATA]]
    if len(analysis.warnings) > MOST_WARNINGS_FROM_THE_DATA:
        cautions.append("Further warnings are listed in @sec-bias.")
    return cautions


def _stated_limitations(words: str) -> str:
    fits = len(words) <= LONGEST_STATED_LIMITATIONS
    return text(words) if fits else "The authors state further limitations in @sec-bias."
