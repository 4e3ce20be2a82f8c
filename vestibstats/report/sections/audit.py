"""What the classifiers learnt, and the pseudo-labels that they gave."""

from vestibstats.analysis.design import RUNS
from vestibstats.analysis.findings import Analysis
from vestibstats.render.document import Block, Section, Table
from vestibstats.report import numbers
from vestibstats.report.models import class_names, name_list
from vestibstats.report.sections.accuracy import both_rates
from vestibstats.report.tables import interval_heading
from vestibstats.study.options import OVERALL

RULES_OF_A_CLASS = 3
WEAK_YOUDEN = 0.1


def cautions(analysis: Analysis) -> list[str]:
    """For the first page: classifiers that say nothing, and those that vote all the same."""
    found = []
    if constant := _constant(analysis, "run2"):
        found.append(
            f"Fitted to the whole cohort, run2 gives everyone the same call in "
            f"{name_list(constant)}. That does not show that a test is redundant."
        )
    if weak := _weak_voters(analysis):
        found.append(
            f"In {name_list(weak)}, run1 is little better than chance, yet it helped to guess the "
            "missing labels and can outvote better tests (@sec-audit)."
        )
    return found


def _weak_voters(analysis: Analysis) -> list[str]:
    if not analysis.estimates.select("pseudo-labels"):
        return []
    constant = _constant(analysis, "run1")
    return [
        test
        for test in analysis.cohort.tests
        if analysis.estimates["accuracy", "run1", test, "youden"].estimate < WEAK_YOUDEN
        and test not in constant
    ]


def _constant(analysis: Analysis, run: str) -> list[str]:
    rows = analysis.estimates.select("classifiers", model=run, measure="constant")
    return [row.test for row in rows if row.estimate]


def section(analysis: Analysis) -> Section:
    estimates, tests = analysis.estimates, analysis.cohort.tests
    constant = _constant(analysis, "run1")
    body = []
    for test in tests:
        cells = [test]
        for run in RUNS:
            leaves = ("classifiers", run, test, "leaves")
            folds = estimates["classifiers", run, test, "constant_folds"]
            cells += [
                numbers.count(estimates[leaves].estimate) if leaves in estimates else "–",
                "yes" if estimates["classifiers", run, test, "constant"].estimate else "no",
                f"{numbers.count(folds.estimate)}/{numbers.count(folds.n)}",
            ]
        body.append(cells)
    found = f"for {name_list(constant, 8)}" if constant else "for no test"
    blocks: list[Block] = [
        "A classifier is constant if it makes the same call for everyone, as a pruned tree does "
        "when its test does not outweigh the commoner class. Fitted to the whole cohort, run1 was "
        f"constant {found} (@tbl-classifiers).",
        Table(
            "classifiers",
            "Size and constancy of each test’s classifier.",
            ["Test", *["Leaves", "Constant", "Constant in folds"] * 2],
            body,
            [("", 1), *((run, 3) for run in RUNS)],
            ["Leaves and Constant describe the fit to the whole cohort."],
        ),
    ]
    labelling = _pseudo_labels(analysis)
    title = "Classifiers and pseudo-labels" if labelling else "Classifiers"
    return Section("audit", title, [*blocks, *labelling])


def _pseudo_labels(analysis: Analysis) -> list[Block]:
    cohort, estimates = analysis.cohort, analysis.estimates
    source = ("pseudo-labels", "pseudo-label", OVERALL)
    if (*source, "positive") not in estimates:
        return []
    outcomes = {
        "positive": f"Pseudo-labelled “{cohort.positive}”",
        "negative": f"Pseudo-labelled “{cohort.negative}”",
        "tie": "Left unlabelled: a tie",
        "no_vote": "Left unlabelled: no test could vote",
    }
    rows = {outcome: estimates[(*source, outcome)] for outcome in outcomes}
    positive, negative = class_names(analysis)
    words = (
        f"Of the {numbers.counted(rows['positive'].n, 'patient')} who trained without a label, "
        f"that fit gave {numbers.count(rows['positive'].k)} the pseudo-label {positive} and "
        f"{numbers.count(rows['negative'].k)} {negative} (@tbl-pseudo-labels)."
    )
    if weak := _weak_voters(analysis):
        words += f" The voters included {name_list(weak)}, with a Youden’s J under {WEAK_YOUDEN}."
    if (outvoted := estimates[(*source, "outvoted")]).k:
        words += (
            f" The overall call of run1 was positive for {numbers.count(outvoted.n)}, and "
            f"{numbers.count(outvoted.k)} of those were pseudo-labelled {negative}, which teaches "
            "run2 to call fewer such patients positive."
        )
    if (*source, "accuracy") not in estimates:
        words += " The true classes are unknown, so the pseudo-labels cannot be checked."
    elif (right := estimates[(*source, "accuracy")]).n:
        words += (
            f" Against the hidden truth, {numbers.in_prose(right)} of the pseudo-labels were "
            f"right, with {both_rates(analysis, source[1], of=source[0])}."
        )
    table = Table(
        "pseudo-labels",
        "What run1, fitted to the whole cohort, made of the patients without a label.",
        ["Outcome", "Patients", interval_heading(rows["tie"])],
        [[outcomes[name], numbers.count(row.k), numbers.cell(row)] for name, row in rows.items()],
    )
    return [words, table]


def trees(analysis: Analysis) -> list[Section]:
    if "rules" not in analysis.details:
        return []
    rules = analysis.details["rules"].query("run == 'run2'")
    body = []
    for test, leaves in rules.groupby("test", sort=False):
        ranked = leaves[leaves["weight"] > 0].sort_values("weight", ascending=False, kind="stable")
        body.append([f"{test} ({numbers.counted(len(leaves), 'leaf', 'leaves')})"])
        body += [
            [leaf.conditions, str(leaf.call), *map(numbers.count, (leaf.weight, leaf.errors))]
            for leaf in ranked.groupby("call").head(RULES_OF_A_CLASS).itertuples()
        ]
    blocks: list[Block] = [
        "Each leaf of a tree is a rule. @tbl-rules gives the largest leaves for each call in the "
        "run2 trees fitted to the whole cohort. The counts describe the training data, "
        "pseudo-labels included, and are no estimate of accuracy.",
        Table(
            "rules",
            f"The largest leaves of each run2 tree, up to {RULES_OF_A_CLASS} for each call.",
            ["Rule", "Call", "Patients", "Errors"],
            body,
            notes=[
                "A patient with a missing value is shared between branches; counts are rounded."
            ],
            text_columns=2,
        ),
    ]
    return [Section("trees", "The trees", blocks)]
