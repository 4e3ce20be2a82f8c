"""A record of the documents that Quarto rendered, so that none is lost or left out of date."""

import json
import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from vestibstats.publish.outputs import digest
from vestibstats.publish.project import PARTS
from vestibstats.publish.settings import shortcodes_in
from vestibstats.publish.workspace import RESULTS_FOLDER, read_link, read_stamp, set_aside, stamps
from vestibstats.render.drafts import replacing

SOURCE_SUFFIXES = (".qmd", ".Rmd", ".ipynb", ".md")
EDITABLE_SUFFIXES = (".docx", ".pdf")
SUFFIXES = (".html", *EDITABLE_SUFFIXES)


@dataclass
class Entry:
    digest: str
    stamps: dict[str, str] | None  # of the bundles that it was made from; None if not known


class Rendered:
    def __init__(self, project: Path, published: Path) -> None:
        self.project, self.published = project.resolve(), published
        self.file = project / RESULTS_FOLDER / "_rendered.json"
        saved = json.loads(self.file.read_text("utf-8")) if self.file.exists() else {}
        self.entries = {
            path: Entry(**entry)
            for name, entry in saved.items()
            if (path := (project / name).resolve()).is_file()
        }

    def document_of(self, output: Path) -> Path | None:
        """None for a book, and for a document that names its own output file."""
        relative = Path(os.path.relpath(output, self.published))
        documents = (relative.with_suffix(suffix) for suffix in SOURCE_SUFFIXES)
        return next((path for path in documents if (self.project / path).is_file()), None)

    def keep_edits(self, documents: Sequence[Path]) -> None:
        """Before a render: copy what it may overwrite, if that is not as Quarto wrote it."""
        for document in filter(self._is_whole, documents):
            for path in (self.published / document.with_suffix(suffix) for suffix in SUFFIXES):
                if path.is_file():
                    self.entries.setdefault(path, Entry("", None))
        edited = [
            path
            for path, entry in self.entries.items()
            if path.suffix in (EDITABLE_SUFFIXES if entry.digest else (".docx",))
            and self.document_of(path) in (None, *documents)
            and digest(path) != entry.digest
        ]
        set_aside(self.project, edited, "that may hold your edits", copy=True)
        for path in edited:
            self.entries[path].digest = digest(path)
        self._save()

    def note(self, outputs: Sequence[Path]) -> list[Path]:
        """After a render: record it, and set aside and list what shows earlier results."""
        for path in outputs:
            if path.is_file() and path.suffix in SUFFIXES:
                self.entries[path] = Entry(digest(path), self._stamps(path))
        stems = {path.with_suffix("") for path in outputs}
        outdated = [
            path
            for path, entry in self.entries.items()
            if path.is_relative_to(self.published)
            and self._is_outdated(entry)
            and (path.with_suffix("") in stems or not self._is_authors(path))
        ]
        set_aside(self.project, outdated, "with earlier results")
        self._save()
        return outdated

    def _stamps(self, output: Path) -> dict[str, str]:
        if not (document := self.document_of(output)):
            return stamps(self.project) if output.suffix in EDITABLE_SUFFIXES else {}
        link = read_link(self.project, document)
        return {link.bundle: read_stamp(self.project, link.bundle)} if link else {}

    def _is_outdated(self, entry: Entry) -> bool:
        return entry.stamps is None or any(
            read_stamp(self.project, bundle) != stamp for bundle, stamp in entry.stamps.items()
        )

    def _is_whole(self, document: Path) -> bool:
        return not shortcodes_in(self.project / document).isdisjoint(PARTS)

    def _is_authors(self, output: Path) -> bool:
        """A manuscript stays until its own source is rendered."""
        document = self.document_of(output)
        return document is not None and not self._is_whole(document)

    def _save(self) -> None:
        saved = {os.path.relpath(p, self.project): asdict(e) for p, e in self.entries.items()}
        with replacing(self.file) as draft:
            draft.write_text(json.dumps(saved, indent=1), "utf-8")
