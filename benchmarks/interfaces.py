"""Reports and renders of simulated studies, beside the time of Quarto itself."""

import re
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.commands import project, run
from benchmarks.timing import Timing

EMPTY = "---\nformat: {html: default, typst: default, docx: default}\n---\n"
PEER = "Quarto, an empty document"
MODELS = ("cotraining", "stacked", "logistic", "pconf")
TURNS = 5


def empty_document_seconds() -> float:
    with TemporaryDirectory() as folder:
        Path(folder, "empty.qmd").write_text(EMPTY)
        return run(Path(folder), "quarto render empty.qmd").seconds


def change_study(folder: Path, key: str, value: str) -> None:
    study = folder / "study.yml"
    text, found = re.subn(rf"(?m)^{key}:.*$", f"{key}: {value}", study.read_text())
    if found != 1:
        raise RuntimeError(f"The study file should have one `{key}`.")
    study.write_text(text)


def measure() -> Iterator[Timing]:
    """A small study first compiles whatever is not compiled yet."""
    empty = empty_document_seconds()
    with project(150) as folder:
        yield Timing(
            "`vestibstats --help`", run(folder, "vestibstats --help").seconds, PEER, empty, None
        )
        change_study(folder, "model", "pconf")
        run(folder, "vestibstats predict study.yml cohort.csv --out calls.csv")
        change_study(folder, "model", "cotraining")
        run(folder, "vestibstats predict study.yml cohort.csv --out calls.csv")
    with project(9102) as folder:
        for model in MODELS:
            change_study(folder, "model", model)
            # In turns, since the speed of a shared machine drifts from minute to minute.
            report = f"vestibstats report study.yml --out {model}"
            turns = [(run(folder, report).seconds, empty_document_seconds()) for _ in range(TURNS)]
            seconds, beside = map(median, zip(*turns, strict=True))
            work = f"Report and supplement, `{model}`, 9,102 patients"
            yield Timing(work, seconds, PEER, beside, 1 / 7)
    with project(30_000) as folder:
        first = run(folder, "quarto render").seconds
        change_study(folder, "title", "Another title")
        again = run(folder, "quarto render").seconds
        work = "`quarto render` after a change of title, 30,000 patients"
        yield Timing(work, again, "the first render", first, 2)
