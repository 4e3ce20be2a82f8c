"""The bundle: everything about a report that the extension needs, and the files to hand out.

The extension and Pandoc read report.json, values.json, references.bib, style.csl and
reference.docx. figures/, tables/ and contents.csv are for the author too.
"""

import json
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from string import ascii_uppercase
from typing import Any

import pandas as pd

from vestibstats.render import html, typst, word
from vestibstats.render.csv_files import write_csv
from vestibstats.render.document import (
    WIDTH_INCHES,
    Block,
    Callout,
    Figure,
    Listing,
    Report,
    Section,
    Table,
    identifier,
)
from vestibstats.render.figures import write_figure
from vestibstats.render.markup import Markup, joined, plain, printable
from vestibstats.render.word_reference import write_reference

HERE = Path(__file__).parent
WRITERS = {"html": html, "typst": typst, "openxml": word}


def write_figures(report: Report, folder: Path) -> None:
    """Draw the figures that `folder` does not have yet."""
    (folder / "figures").mkdir(parents=True, exist_ok=True)
    for block in report.blocks():
        if isinstance(block, Figure) and not (folder / "figures" / f"{block.name}.svg").exists():
            write_figure(block, folder / "figures", report.presentation.font)


def write_bundle(report: Report, folder: Path) -> None:
    labels = _labels(report)
    write_figures(report, folder)
    (folder / "tables").mkdir()
    for block in report.blocks():
        if isinstance(block, Table):
            write_csv(_table_frame(block, labels), folder / "tables" / f"{block.name}.csv")
    write_csv(_contents(report, labels), folder / "contents.csv")

    look = report.presentation
    shutil.copyfile(HERE / "references.bib", folder / "references.bib")
    shutil.copyfile(look.citation_style or HERE / "vancouver.csl", folder / "style.csl")
    write_reference(look, folder / "reference.docx")
    affiliations = list(dict.fromkeys(a for author in look.authors for a in author.affiliations))
    content = {
        "title": printable(report.title),
        "subtitle": printable(report.subtitle),
        "authors": [
            {
                "name": printable(author.name),
                "marks": ",".join(str(affiliations.index(a) + 1) for a in author.affiliations),
            }
            for author in look.authors
        ],
        "affiliations": [printable(affiliation) for affiliation in affiliations],
        "font": look.font or "",
        "paper": look.paper,
        "labels": labels,
        "summary": [_node(block, report) for block in report.summary],
        "sections": [_node(block, report) for block in report.sections],
        "appendices": [_node(block, report) for block in report.appendices],
    }
    values = {name: printable(value) for name, value in report.values.items()}
    for name, data in (("report.json", content), ("values.json", values)):
        (folder / name).write_text(json.dumps(data, ensure_ascii=False), "utf-8")


def _section_labels(blocks: Sequence[Block], noun: str, above: str) -> Iterator[tuple[str, str]]:
    sections = [block for block in blocks if isinstance(block, Section)]
    for count, section in enumerate(sections, 1):
        lettered = noun == "Appendix" and not above
        number = above + (ascii_uppercase[count - 1] if lettered else str(count))
        yield identifier(section), f"{noun}\N{NO-BREAK SPACE}{number}"
        yield from _section_labels(section.blocks, noun, f"{number}.")


def _labels(report: Report) -> dict[str, str]:
    """What the full report calls each thing that has a number: `Table 3`, `Appendix B`."""
    named = [block for block in report.blocks() if isinstance(block, Table | Figure | Section)]
    if repeated := [name for name, n in Counter(map(identifier, named)).items() if n > 1]:
        raise ValueError(f"The report has more than one {', '.join(repeated)}.")
    labels = dict(_section_labels(report.sections, "Section", ""))
    labels |= _section_labels(report.appendices, "Appendix", "")
    for kind in (Table, Figure):
        for count, block in enumerate((b for b in named if isinstance(b, kind)), 1):
            labels[identifier(block)] = f"{kind.__name__}\N{NO-BREAK SPACE}{count}"
    return labels


def _node(block: Block, report: Report) -> dict[str, Any]:
    """A block as extension/blocks.lua reads it."""
    match block:
        case str():
            return {"kind": "prose", "markdown": printable(block)}
        case Section():
            return {
                "kind": "section",
                "id": identifier(block),
                "title": printable(block.title),
                "blocks": [_node(inner, report) for inner in block.blocks],
            }
        case Figure():
            return {
                "kind": "figure",
                "id": identifier(block),
                "caption": printable(report.caption(block)),
                "alt": " ".join(printable(block.alt).split()),
                "file": f"figures/{block.name}",
                "width": WIDTH_INCHES[block.width],
                "height": block.height_inches,
            }
        case Table():
            return {
                "kind": "table",
                "id": identifier(block),
                "caption": printable(report.caption(block)),
                **{name: _pieces(writer.table(block)) for name, writer in WRITERS.items()},
            }
        case Callout():
            markup = {name: _pieces(writer.callout(block)) for name, writer in WRITERS.items()}
        case Listing():
            markup = {name: _pieces(writer.listing(block)) for name, writer in WRITERS.items()}
    return {"kind": "markup", **markup}


def _pieces(markup: Markup) -> list[str | dict[str, str]]:
    return [
        piece if isinstance(piece, str) else asdict(piece) | {"markdown": printable(piece.markdown)}
        for piece in joined(markup)
    ]


def _table_frame(table: Table, labels: dict[str, str]) -> pd.DataFrame:
    above = [words for words, span in table.spanners for _ in range(span)]
    header = zip(above or [""] * len(table.header), table.header, strict=True)
    rows = [
        [plain(c, labels) if at in table.markdown_columns else c for at, c in enumerate(row)]
        + [""] * (len(table.header) - len(row))
        for row in table.rows
    ]
    return pd.DataFrame(rows, columns=[": ".join(filter(None, names)) for names in header])


def _contents(report: Report, labels: dict[str, str]) -> pd.DataFrame:
    """Every name that a manuscript can place, with the legends of the tables and figures."""
    rows = []
    for block in report.blocks():
        if isinstance(block, Table | Figure | Section):
            words = [block.title] if isinstance(block, Section) else [report.caption(block)]
            words += block.notes if isinstance(block, Table) else []
            kind, label = type(block).__name__.lower(), labels.get(identifier(block), "")
            rows.append((kind, block.name, label, plain(" ".join(words), labels)))
    rows += [("value", name, "", value) for name, value in report.values.items()]
    return pd.DataFrame(rows, columns=["kind", "name", "label", "text"])
