"""The validation report's account of the fitted-model procedures, from procedures.csv."""

import pandas as pd

from vestibstats.render.cells import Cell, Group
from vestibstats.render.document import Section, Table
from vestibstats.report.prose import Worded
from vestibstats.units import PERCENT
from vestibstats.validation.report.catalogue import FAMILIES, Family
from vestibstats.validation.report.wording import formulas, percent, say, span

LOW_COVERAGE = 0.93  # a procedure that falls below this in some setting is named in the text
# For each quantity, its heading and the column of `_lines` that holds its worst setting.
QUANTITIES = {
    "coverage": ("Coverage of the 95% interval", "lowest"),
    "error": ("Error rate of the test at 5%", "highest"),
}


def prepared(stored: pd.DataFrame) -> pd.DataFrame:
    """In the report's order, with each procedure's family, label, `default` and `offered`."""
    catalogue = pd.DataFrame(
        [(family.name, *procedure) for family in FAMILIES for procedure in family.procedures],
        columns=["family", "procedure", "method", "label", "default", "offered"],
    )
    return catalogue.merge(stored, on=["procedure", "method"])


def findings(results: pd.DataFrame) -> str:
    lines = _lines(results[results["default"]])
    coverage, error = (lines[lines["quantity"] == quantity] for quantity in QUANTITIES)
    return say(
        "procedure-findings",
        intervals=coverage["label"].nunique(),
        coverage=span(coverage["mean"]),
        lowest=coverage.loc[coverage["lowest"].idxmin()],
        tests=error["label"].nunique(),
        error=span(error["mean"]),
        highest=error["highest"].max(),
    )


def section(results: pd.DataFrame) -> Section:
    draws, chance = results["draws"].max(), results["margin_of_error"].max()
    families = [_family(own, results[results["family"] == own.name]) for own in FAMILIES]
    opening = say("procedures-opening", draws=draws, chance=chance)
    return Section("procedures", "Fitted models and given tests", [opening, *families])


def _lines(results: pd.DataFrame) -> pd.DataFrame:
    """Over the settings, for each procedure, quantity and size."""
    keys = ["quantity", "label", "default", "offered", "size"]
    groups = results.groupby(keys, sort=False, as_index=False)
    return groups.agg(mean=("value", "mean"), lowest=("value", "min"), highest=("value", "max"))


def _family(family: Family, results: pd.DataFrame) -> Section:
    lines, body = _lines(results), []
    for quantity, (heading, worst) in QUANTITIES.items():
        procedures = lines[lines["quantity"] == quantity].groupby("label", sort=False)
        if rows := [_row(own, worst) for _, own in procedures]:
            body.append(Group(heading, rows))
    coverage = results[results["quantity"] == "coverage"]
    lowest = coverage.groupby("label", sort=False)["value"].min()
    weak = [
        f"{name} ({PERCENT.in_words(own)})" for name, own in lowest[lowest < LOW_COVERAGE].items()
    ]
    table = Table(
        family.name,
        f"{family.title}: the mean and the worst rate over the settings, %.",
        ["Procedure", *["Patients", "Mean", "Worst"] * 2],
        body,
        [("", 1), ("Smallest study", 3), ("Largest study", 3)],
    )
    measured = say("measured", family=Worded(family.name), weak=weak, bar=LOW_COVERAGE)
    return Section(family.name, family.title, [formulas(family.name), measured, table])


def _row(sizes: pd.DataFrame, worst: str) -> list[Cell]:
    first = sizes.iloc[0]
    aside = "not a default" if first["offered"] else "not offered"
    cells: list[Cell] = [first["label"] if first["default"] else f"{first['label']} ({aside})"]
    for line in (first, sizes.iloc[-1]):
        cells += [line["size"], percent(line["mean"]), percent(line[worst])]
    return cells
