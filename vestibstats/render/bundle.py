"""The bundle: everything about a report that the extension needs, and the files to hand out.

The extension and Pandoc read report.json, values.json, references.bib, style.csl and
styles.docx. figures/, tables/ and contents.csv are for the author too.
"""

import json
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from vestibstats.render import html, typst, word
from vestibstats.render.cells import Markdown
from vestibstats.render.columns import fit
from vestibstats.render.csv_files import write_csv
from vestibstats.render.document import (
    SIMULATED_MARK,
    SIMULATED_SENTENCE,
    WIDTH_INCHES,
    Abstract,
    Block,
    Callout,
    Figure,
    Listing,
    Report,
    Section,
    Table,
    identifier,
    sentence,
    text,
    walk,
)
from vestibstats.render.figures import write_figure
from vestibstats.render.layout import Heading, Layout
from vestibstats.render.markup import NOUNS, Markup, joined, plain, printable
from vestibstats.render.word_reference import write_reference
from vestibstats.workers import Workers

HERE = Path(__file__).parent
WRITERS = {"html": html, "typst": typst, "openxml": word}


def write_figures(report: Report, folder: Path, workers: Workers | None = None) -> None:
    """Draw the figures that `folder` does not have yet."""
    folder, look = folder.resolve() / "figures", (report.presentation.font, report.simulated)
    folder.mkdir(parents=True, exist_ok=True)
    tasks = [
        partial(write_figure, block.sized_plot(), folder, block.name, *look)
        for block in report.blocks()
        if isinstance(block, Figure) and not (folder / f"{block.name}.svg").exists()
    ]
    (workers or Workers()).share(tasks, "Figures")


def write_bundle(report: Report, folder: Path) -> None:
    named, labels = report.named(), _labels(report)
    write_figures(report, folder)
    (folder / "tables").mkdir()
    for block in report.blocks():
        if isinstance(block, Table):
            write_csv(_table_frame(block.layout(), labels), folder / "tables" / f"{block.name}.csv")
    write_csv(_contents(report, labels), folder / "contents.csv")

    look = report.presentation
    shutil.copyfile(HERE / "references.bib", folder / "references.bib")
    shutil.copyfile(look.citation_style or HERE / "vancouver.csl", folder / "style.csl")
    write_reference(look, report.simulated, folder / "styles.docx")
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
        "simulated": report.simulated and {"mark": SIMULATED_MARK, "sentence": SIMULATED_SENTENCE},
        "labels": labels,
        "aliases": {name: identifier(b) for name, b in named.items() if name != identifier(b)},
        "summary": [_node(block) for block in report.summary],
        "sections": [_node(block) for block in report.sections],
        "supplement": [_node(block) for block in report.supplement],
        "extras": [_node(block) for block in report.extras],
    }
    values = {name: printable(value) for name, value in report.values.items()}
    for name, data in (("report.json", content), ("values.json", values)):
        (folder / name).write_text(json.dumps(data, ensure_ascii=False), "utf-8")


def _section_numbers(blocks: Sequence[Block], above: str) -> Iterator[tuple[str, str]]:
    sections = [block for block in blocks if isinstance(block, Section)]
    for count, section in enumerate(sections, 1):
        yield identifier(section), f"{above}{count}"
        yield from _section_numbers(section.blocks, f"{above}{count}.")


def _labels(report: Report) -> dict[str, str]:
    """What the two documents call each thing that has a number: `Table 3`, `Section S2`."""
    labels = {}
    for series, front, sections in (
        ("", report.summary, report.sections),
        ("S", (), report.supplement),
    ):
        for name, number in _section_numbers(sections, series):
            labels[name] = f"Section\N{NO-BREAK SPACE}{number}"
        for kind in (Table, Figure):
            floats = (block for block in walk([*front, *sections]) if isinstance(block, kind))
            for count, block in enumerate(floats, 1):
                labels[identifier(block)] = f"{kind.__name__}\N{NO-BREAK SPACE}{series}{count}"
    targets = {name: identifier(block) for name, block in report.named().items()}
    return {name: labels[target] for name, target in targets.items() if target in labels}


def _node(block: Block) -> dict[str, Any]:
    """A block as extension/blocks.lua reads it."""
    match block:
        case str():
            return {"kind": "prose", "markdown": printable(block)}
        case Abstract():
            parts = (f"**{text(sentence(label))}** {words}" for label, words in block.parts)
            return {"kind": "abstract", "markdown": printable("\n\n".join(parts))}
        case Section():
            return {
                "kind": "section",
                "id": identifier(block),
                "title": printable(block.title),
                "blocks": [_node(inner) for inner in block.blocks],
            }
        case Figure():
            return {
                "kind": "figure",
                "id": identifier(block),
                "caption": printable(sentence(block.caption)),
                "alt": " ".join(printable(block.alt).split()),
                "file": f"figures/{block.name}",
                "width": WIDTH_INCHES[block.width],
                "height": block.height_inches,
            }
        case Table():
            layout = block.layout()
            return {
                "kind": "table",
                "id": identifier(block),
                "caption": printable(sentence(block.caption)),
                "lines": fit(layout).height_lines + 2 * len(block.notes),
                **{name: _pieces(writer.table(layout)) for name, writer in WRITERS.items()},
            }
        case Callout():
            markup = {
                name: _pieces(writer.callout(block.title, block.body, block.kind))
                for name, writer in WRITERS.items()
            }
        case Listing():
            markup = {
                name: _pieces(writer.listing(block.content)) for name, writer in WRITERS.items()
            }
    return {"kind": "markup", **markup}


def _pieces(markup: Markup) -> list[str | dict[str, str]]:
    return [
        piece if isinstance(piece, str) else asdict(piece) | {"markdown": printable(piece.markdown)}
        for piece in joined(markup)
    ]


def _table_frame(table: Layout, labels: dict[str, str]) -> pd.DataFrame:
    above = [words for words, span in table.spanners for _ in range(span)]
    header = zip(above or [""] * len(table.header), table.header, strict=True)
    rows = [
        [line.words, *[""] * (len(table.header) - 1)]
        if isinstance(line, Heading)
        else [plain(c.source, labels) if isinstance(c, Markdown) else str(c) for c in line.cells]
        for line in table.body
    ]
    return pd.DataFrame(rows, columns=[": ".join(filter(None, names)) for names in header])


def _contents(report: Report, labels: dict[str, str]) -> pd.DataFrame:
    """Every name that a manuscript can place, with the legends of the tables and figures."""
    rows = []
    for name, block in report.named().items():
        words = [block.title] if isinstance(block, Section) else [report.caption(block)]
        words += block.notes if isinstance(block, Table) else []
        prefix, short_name = name.split("-", 1)
        legend = plain(" ".join(words), labels)
        rows.append((NOUNS[prefix], short_name, labels.get(name, ""), legend))
    rows += [("value", name, "", value) for name, value in report.values.items()]
    return pd.DataFrame(rows, columns=["kind", "name", "label", "text"])
