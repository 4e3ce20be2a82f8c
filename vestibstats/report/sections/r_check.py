"""What R recomputed, what it did not, and how far the two results are apart."""

from math import isinf

import pandas as pd

from vestibstats.render.document import Block, Callout, Section, Table, listed
from vestibstats.report import numbers

LARGEST_LIST_OF_DISAGREEMENTS = 20

HOLM_ALONE = "Holm's adjustment alone"
MAIN_RESULTS = {
    "method": "the method-level intervals",
    "verdict": "the verdict",
    "battery-choice": "the choice of a battery",
}

_NAME, _TITLE = "r-check", "Independent check in R"
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_BY_HAND = (
    "`Rscript verify.R`, beside `predictions.csv` and `estimates.csv`, runs the check "
    "without Python."
)
_NOT_CHECKED = (
    "**The statistics in this report were not checked in R**, because R, rpy2 or one of the "
    "packages epiR, exact2x2, pROC, PropCIs and psych was not available when it was made. "
)


def section(check: pd.DataFrame | None) -> Section:
    """`check` is the result of `r.check`, or None if R was not available."""
    if check is None:
        return Section(_NAME, _TITLE, [_NOT_CHECKED + _BY_HAND])
    recomputed = check.checked & ~check.r_function.str.startswith(HOLM_ALONE)
    checked, unchecked = check[check.checked], check[~recomputed]
    if checked.empty:
        return Section(_NAME, _TITLE, ["None of this report's estimates has a counterpart in R."])
    wrong = checked[~checked.agrees.astype(bool)]
    outcome = "All agree" if wrong.empty else f"**R disagrees on {numbers.count(len(wrong))}**"
    blocks: list[Block] = [
        "Separate R code, built on epiR, exact2x2, pROC [@robin2011], PropCIs and psych, "
        f"recomputed {numbers.count(recomputed.sum())} of the "
        f"{numbers.counted(len(check), 'estimate')} from the patients' calls and scores "
        f"(@tbl-r-checked). {outcome}: the largest difference in any estimate, limit, p-value or "
        f"count is {_difference(checked.difference.max())}, against a tolerance of "
        f"{_difference(checked.tolerance.max())}. This checks the statistics, not the models that "
        f"made the calls. {_BY_HAND}",
        _checked_table(checked),
    ]
    if not wrong.empty:
        blocks += [
            Callout("Do not use these results", "See @tbl-r-disagreements.", "warning"),
            _disagreement_table(wrong),
        ]
    if not unchecked.empty:
        main = [name for key, name in MAIN_RESULTS.items() if (unchecked.analysis == key).any()]
        among = f" **They include {listed(main)}.**" * bool(main)
        blocks += [
            f"R did not recompute the other {numbers.count(len(unchecked))} "
            f"(@tbl-r-unchecked).{among}",
            _unchecked_table(unchecked),
        ]
    return Section(_NAME, _TITLE, blocks)


def _checked_table(checked: pd.DataFrame) -> Table:
    # Holm's adjustment comes on top of a row's own function, so it gets a line of its own.
    functions = checked.r_function.str.removesuffix(", stats::p.adjust")
    rows = [
        [
            str(function),
            _measures(group),
            numbers.count(len(group)),
            _difference(group.difference.max()),
        ]
        for function, group in checked.groupby(functions, sort=False)
    ]
    notes = [
        "Differences are absolute, or relative for values above 1. “Base R” marks a formula "
        "written a second time, in R, where no package has it or keeps enough digits. R applies "
        "the rules for “not estimable” itself, and a figure that only one side gives is a "
        "disagreement."
    ]
    if adjusted := int(checked.r_function.str.endswith("stats::p.adjust").sum()):
        notes.append(f"`stats::p.adjust` checked {numbers.counted(adjusted, 'Holm p-value')}.")
    header = ["R function", "Measures", "Rows", "Largest difference"]
    return Table("r-checked", "What R recomputed.", header, rows, notes=notes, text_columns=2)


def _unchecked_table(unchecked: pd.DataFrame) -> Table:
    # Analyses such as "best-case" and "worst-case" hold the same measures, so they share a line.
    by_measures: dict[str, list[str]] = {}
    for analysis, group in unchecked.groupby("analysis", sort=False):
        by_measures.setdefault(_measures(group), []).append(str(analysis))
    rows = [
        [", ".join(analyses), measures, numbers.count(unchecked.analysis.isin(analyses).sum())]
        for measures, analyses in by_measures.items()
    ]
    caption = "Rows of `estimates.csv` that R did not check."
    return Table("r-unchecked", caption, ["Analysis", "Measures", "Rows"], rows, text_columns=2)


def _disagreement_table(wrong: pd.DataFrame) -> Table:
    shown = wrong.nlargest(LARGEST_LIST_OF_DISAGREEMENTS, "difference")
    rows = [
        [row.analysis, row.model, row.test, row.measure, _difference(row.difference)]
        for row in shown.itertuples()
    ]
    header = ["Analysis", "Model", "Test", "Measure", "Difference"]
    return Table("r-disagreements", "The largest disagreements.", header, rows, text_columns=4)


def _measures(rows: pd.DataFrame, most: int = 6) -> str:
    if (rows.analysis == "drivers-by-value").all():  # its measures are the values themselves
        return "mean contribution"
    # "level:left" and "level:right" are one measure.
    names = list(dict.fromkeys(name.partition(":")[0].replace("_", " ") for name in rows.measure))
    if len(names) > most + 1:
        return f"{', '.join(names[:most])} and {len(names) - most} more"
    return ", ".join(names)


def _difference(value: float) -> str:
    """`0`, `3 × 10⁻⁸`."""
    if value == 0 or isinf(value):
        return numbers.count(value)
    mantissa, exponent = f"{value:.0e}".split("e")
    return f"{mantissa} × 10{str(int(exponent)).translate(_RAISED)}"
