"""What it takes to make the report again. No date or folder appears, so renders are identical."""

from importlib.metadata import version
from pathlib import PureWindowsPath
from platform import python_version
from typing import cast

import yaml

from vestibstats.analysis.findings import Analysis
from vestibstats.render.document import Block, Listing, Section, Table
from vestibstats.report import numbers

LIBRARIES = ["numpy", "pandas", "scipy", "scikit-learn", "statsmodels", "numba", "plotnine"]
PATH_OPTIONS = [("data",), ("report", "citation_style")]
LISTING_WIDTH = 80


def section(analysis: Analysis) -> Section:
    cohort, study = analysis.cohort, analysis.cohort.study
    lines = [
        ["Data", study.data.name if study.data else "A table supplied from Python"],
        *([["Sheet", study.sheet]] if study.sheet else []),
        ["SHA-256 of the data", cohort.data_sha256],
        ["Seed", str(study.seed)],
    ]
    if study.model != "given":
        repeats = numbers.counted(analysis.repeats, "repeat")
        lines.append(["Cross-validation", f"{study.folds} stratified folds, {repeats}"])
    lines += [
        ["Software", f"vestibstats {version('vestibstats')}, Python {python_version()}"],
        ["Libraries", ", ".join(f"{name}\N{NO-BREAK SPACE}{version(name)}" for name in LIBRARIES)],
    ]
    return Section(
        "provenance",
        "Provenance",
        [
            "@tbl-provenance identifies the data and software behind this report. Every "
            "statistic is in `estimates.csv`, and the calls behind the accuracy tables are in "
            "`predictions.csv`."
            + " Those of later repeats, halvings and searches are not stored; the study file and "
            "its seed reproduce them." * (study.model != "given"),
            Table(
                "provenance",
                "Data, settings and versions.",
                ["Item", "Value"],
                lines,
                text_columns=2,
            ),
            *(_study_file(cohort.study_text) if cohort.study_text else []),
        ],
    )


def _study_file(study_text: str) -> list[Block]:
    """Comments were not written for publication, and an absolute path can name a user."""
    root = cast(yaml.Node, yaml.compose(study_text, yaml.SafeLoader))
    for keys in PATH_OPTIONS:
        node: yaml.Node | None = root
        for key in keys:
            options = node.value if isinstance(node, yaml.MappingNode) else []
            node = next((value for name, value in options if name.value == key), None)
        # Windows' rules know both kinds of separator.
        if node and ((path := PureWindowsPath(node.value)).anchor or node.value.startswith("~")):
            node.value = path.name
    listing = yaml.serialize(root, allow_unicode=True, width=LISTING_WIDTH)
    words = "The study file follows, without comments. An option that it omits had its default."
    return [words, Listing(listing.rstrip())]
