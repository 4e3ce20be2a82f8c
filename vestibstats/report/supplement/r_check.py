"""What R recomputed, what it did not, and how far the two results are apart."""

from math import isinf

import pandas as pd

from vestibstats import units
from vestibstats.render.cells import Cell, Number
from vestibstats.render.document import Block, Callout, Section, Table
from vestibstats.report.brief import Brief
from vestibstats.report.prose import Prose

MOST_DISAGREEMENTS = 20
MOST_NAMED = 6
# How verify.R marks a row whose estimate it did not recompute, and one whose limits it did not.
HOLM_ALONE, NO_LIMITS = "Holm's adjustment alone", "(not the simulated limits)"
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def build(brief: Brief, check: pd.DataFrame | None) -> tuple[Section, list[Block]]:
    """The section and its extras. `check` is from `r.check`, or None if R was not available."""
    say = brief.prose("supplement/r_check")
    if check is None:
        return Section("r-check", say("title"), [say("not-checked"), say("by-hand")]), []
    recomputed = check["checked"] & ~check["r_function"].str.startswith(HOLM_ALONE)
    checked, unchecked = check[check["checked"]], check[~recomputed]
    wrong = checked[~checked["agrees"].astype(bool)]
    words = say(
        "checked" if recomputed.any() else "none",
        checked=int(recomputed.sum()),
        total=len(check),
        no_limits=int(checked["r_function"].str.endswith(NO_LIMITS).sum()),
        wrong=len(wrong),
        largest=_size(max(checked["difference"], default=0)),
        tolerance=_size(check["tolerance"].max()),
        unchecked=len(unchecked),
        commonest=[f"“{own}”" for own in unchecked["analysis"].value_counts().index[:MOST_NAMED]],
        kinds=unchecked["analysis"].nunique(),
    )
    blocks: list[Block] = [words, say("by-hand")]
    if len(wrong):
        blocks += [Callout("Do not use these results", say("see"), "warning"), _wrong(say, wrong)]
    extras: list[Block] = [_checked(say, checked), _unchecked(say, unchecked)]
    return Section("r-check", say("title"), blocks), extras


def _checked(say: Prose, checked: pd.DataFrame) -> Table:
    lines: list[list[Cell]] = [
        [str(function), Number(len(rows)), _size(rows["difference"].max())]
        for function, rows in checked.groupby("r_function", sort=False)
    ]
    header = ["R function", "Estimates", "Largest difference"]
    return Table("r-checked", say("checked-table"), header, lines, notes=[say("checked-note")])


def _unchecked(say: Prose, unchecked: pd.DataFrame) -> Table:
    sizes = unchecked.groupby("analysis", sort=False).size()
    lines: list[list[Cell]] = [[str(name), Number(size)] for name, size in sizes.items()]
    return Table("r-unchecked", say("unchecked-table"), ["Analysis", "Estimates"], lines)


def _wrong(say: Prose, wrong: pd.DataFrame) -> Table:
    key = ["analysis", "model", "test", "measure", "group"]
    lines: list[list[Cell]] = [
        [*row[key], _size(row["difference"])]
        for _, row in wrong.nlargest(MOST_DISAGREEMENTS, "difference").iterrows()
    ]
    header = [*map(str.capitalize, key), "Difference"]
    return Table("r-disagreements", say("wrong-table"), header, lines, text_columns=len(key))


def _size(value: float) -> str:
    """`0`, `3 × 10⁻⁸`."""
    if not value > 0 or isinf(value):
        return units.COUNT(value)
    mantissa, exponent = f"{value:.0e}".split("e")
    return f"{mantissa} × 10{str(int(exponent)).translate(_RAISED)}"
