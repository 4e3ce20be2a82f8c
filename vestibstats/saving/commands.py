"""The work of `vestibstats fit` and `vestibstats predict`. Each returns its warnings."""

from collections.abc import Callable, Iterable
from pathlib import Path

from vestibstats.cohort.cohort import Cohort
from vestibstats.errors import InputError
from vestibstats.publish.patient_rows import publisher
from vestibstats.render.csv_files import write_csv
from vestibstats.saving.file import check_target
from vestibstats.saving.model import classified, fitted

Reader = Callable[[Path], Cohort]  # it also prints what it read, and the cohort's warnings


def fit_command(study: Path, out: Path, n_jobs: int | None, read: Reader) -> list[str]:
    check_target(out)
    cohort = read(study)
    out.parent.mkdir(parents=True, exist_ok=True)  # this fails now, not after the work
    model, warnings = fitted(cohort, None, n_jobs)
    model.save(out)
    return [warning for warning in warnings if warning not in cohort.warnings]


def predict_command(model: Path, new: Path, out: Path, read: Reader) -> list[str]:
    if publisher(out):
        raise InputError(
            f"Quarto publishes the folder of {out}, and this file would have a row for "
            "each patient. Choose an --out in another folder."
        )
    _refuse_inputs(out, [model, new])

    def read_study(study: Path) -> Cohort:
        cohort = read(study)
        _refuse_inputs(out, cohort.study.input_files)
        return cohort

    rows, warnings = classified(model, new, read_study)
    write_csv(rows, out)
    return warnings


def _refuse_inputs(out: Path, inputs: Iterable[Path]) -> None:
    if out.exists() and any(path.exists() and out.samefile(path) for path in inputs):
        raise InputError(f"--out would overwrite the input {out}. Choose another file.")
