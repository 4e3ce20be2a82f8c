"""What it takes to make the report again. No date or folder appears, so renders are identical."""

import re
from importlib.metadata import version
from pathlib import PureWindowsPath
from platform import python_version
from typing import cast

import yaml

from vestibstats.render.document import Block, Listing, Section, Table
from vestibstats.report.brief import Brief
from vestibstats.results.keys import Family
from vestibstats.study.options import Study

LIBRARIES = ["numpy", "pandas", "scipy", "scikit-learn", "statsmodels", "numba", "plotnine"]
LISTING_WIDTH = 80
EXACT_VALUE = re.compile(r"==\s*[-−]?[\d.]{2}")  # a measurement, and not a one-digit code


def section(brief: Brief) -> Section:
    cohort, study, say = brief.cohort, brief.study, brief.prose("supplement/provenance")
    lines = [
        ["Data", study.data.name if study.data else "A table supplied from Python"],
        ["SHA-256 of the data", cohort.data_sha256],
        *([f"SHA-256 of {name}", own.data_sha256] for name, own in cohort.external.items()),
        ["Seed", str(study.seed)],
        ["Software", f"vestibstats {version('vestibstats')}, Python {python_version()}"],
        [
            "Libraries installed",
            ", ".join(f"{name}\N{NO-BREAK SPACE}{version(name)}" for name in LIBRARIES),
        ],
    ]
    table = Table("provenance", say("table"), ["Item", "Value"], lines, text_columns=2)
    blocks: list[Block] = [
        say("opening", calibrated=bool(brief.estimates.select(Family.CALIBRATION))),
        table,
    ]
    if cohort.study_text:
        blocks += [say("listing"), Listing(_public(cohort.study_text, study))]
    return Section("provenance", "Provenance", blocks)


def _public(study_text: str, study: Study) -> str:
    """The study file without comments, folders (which can name a user) or excluded patients."""
    root = cast(yaml.Node, yaml.compose(study_text, yaml.SafeLoader))
    root.value = [(key, value) for key, value in root.value if key.value != "report"]
    options = _options(root)
    for owner in (root, *_options(options.get("external")).values()):
        node = _options(owner).get("data", owner)
        # Windows' rules know both kinds of separator.
        if isinstance(node, yaml.ScalarNode) and (
            (path := PureWindowsPath(node.value)).anchor or node.value.startswith("~")
        ):
            node.value = path.name
    identifying = {name.casefold().strip() for name in (study.id, study.cluster) if name}
    for column, node in _options(options.get("exclude")).items():
        if column.casefold().strip() in identifying:
            for own in node.value if isinstance(node, yaml.SequenceNode) else [node]:
                _withhold(own)
    # A formula that leaves patients out by their ids or exact values describes those very patients.
    excluding = {column.casefold().strip() for column in study.exclude}
    for column, node in _options(options.get("derive")).items():
        by_id = any(name in node.value.casefold() for name in identifying) and "==" in node.value
        if column.casefold().strip() in excluding and (by_id or EXACT_VALUE.search(node.value)):
            _withhold(node)
    return str(yaml.serialize(root, allow_unicode=True, width=LISTING_WIDTH)).rstrip()


def _withhold(node: yaml.Node) -> None:
    node.tag, node.value = yaml.SafeLoader.DEFAULT_SCALAR_TAG, "withheld"


def _options(node: yaml.Node | None) -> dict[str, yaml.Node]:
    pairs = node.value if isinstance(node, yaml.MappingNode) else []
    return {key.value: value for key, value in pairs}
