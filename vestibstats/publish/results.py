"""The result files, which need neither Quarto nor R."""

from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

from vestibstats import r
from vestibstats.publish.patient_rows import place_outputs
from vestibstats.render.csv_files import write_csv, write_long_csv
from vestibstats.result import Result


def write_results(result: Result, out: str | PathLike[str]) -> list[Path]:
    """Write estimates.csv, verify.R and the patient-level files that it reads.

    A report that an earlier run left in `out` is of other results, and moves to superseded/.
    """
    inputs = result.analysis.cohort.study.input_files
    with TemporaryDirectory(prefix="vestibstats-") as folder:
        draft_results(result, Path(folder))
        return place_outputs(Path(folder), [], Path(out), inputs, keep_outdated=True)


def draft_results(result: Result, folder: Path) -> None:
    write_csv(result.estimates, folder / "estimates.csv")
    write_long_csv(result.predictions, folder / "predictions.csv")
    if result.resamples is not None:
        write_long_csv(result.resamples, folder / "resamples.csv")
    if result.external_predictions is not None:
        write_long_csv(result.external_predictions, folder / "external-predictions.csv")
    (folder / "verify.R").write_text(r.script_text(), "utf-8", newline="\n")
