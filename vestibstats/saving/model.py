"""`fit`, `load_model` and `predict`, for use from Python."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import pandas as pd

from vestibstats.cohort.cohort import Cohort
from vestibstats.cohort.load import load_cohort
from vestibstats.cohort.new_patients import load_new_patients
from vestibstats.fitting.description import describe
from vestibstats.fitting.predict import Classified, Predictor
from vestibstats.saving import file
from vestibstats.saving.contents import NUMBERS, WORDS, document_of, predictor_of, require_saveable

StudySource = str | Path | Mapping[str, Any]
Patients: TypeAlias = str | Path | pd.DataFrame
T = TypeVar("T")


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A study's fitted model and its measured accuracy. It holds no patient's row."""

    document: file.Document
    predictor: Predictor

    @property
    def accuracy(self) -> pd.DataFrame:
        """The figures of the report's first page, named as in estimates.csv."""
        figures = [{"group": ""} | own for own in self.document["accuracy"]]
        return pd.DataFrame(figures, columns=[*WORDS, *NUMBERS])

    @property
    def columns(self) -> pd.DataFrame:
        """Each column's test, its label, and its range or levels."""
        columns = self.predictor.description.columns
        return pd.DataFrame([seen.model_dump() for seen in columns.values()], list(columns))

    def predict(self, new: Patients) -> pd.DataFrame:
        """A row for each patient of a table or file, as `vestibstats predict` writes it."""
        return _warning_of(*self.classified(new))

    def classified(self, new: Patients) -> Classified:
        return self.predictor.table(load_new_patients(self.predictor.description.schema, new))

    def save(self, path: str | Path) -> None:
        """Nothing but an earlier saved model is overwritten."""
        file.write(self.document, Path(path))

    def __repr__(self) -> str:
        study = self.predictor.study
        source = ", from simulated data" if study.simulated else ""
        return f"<Model of {study.title!r}: {self.document['primary']}{source}>"


def fit(study: StudySource, data: pd.DataFrame | None = None, n_jobs: int | None = None) -> Model:
    """Measure a study's accuracy, and fit on all its patients. The arguments are `analyze`'s."""
    return _warning_of(*fitted(load_cohort(study, data), data, n_jobs))


def fitted(
    cohort: Cohort, data: pd.DataFrame | None, n_jobs: int | None
) -> tuple[Model, list[str]]:
    """The model as a file would give it back, and the study's warnings."""
    # Imported here, so that predicting never loads the statistics.
    from vestibstats.evaluate.questions import run_analysis

    require_saveable(cohort.study)
    predictor = Predictor.fit(cohort, describe(cohort, data))
    analysis = run_analysis(cohort, n_jobs)
    document = document_of(predictor, analysis)
    return Model(document, predictor_of(document)), analysis.warnings


def load_model(path: str | Path) -> Model:
    """Read a file that `vestibstats fit` or `Model.save` wrote. It can run no code."""
    document = file.read(path := Path(path))
    try:
        return Model(document, predictor_of(document))
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        raise file.damaged(path, "its parts do not make a model") from None


def predict(model: StudySource, new: Patients, data: pd.DataFrame | None = None) -> pd.DataFrame:
    """Classify `new` with a saved model's file, or with a fresh fit to a study and its `data`."""
    return _warning_of(*classified(model, new, lambda study: load_cohort(study, data), data))


def classified(
    model: StudySource,
    new: Patients,
    read: Callable[[Any], Cohort],
    data: pd.DataFrame | None = None,
) -> Classified:
    if not isinstance(model, Mapping) and _meant_as_saved(Path(model)):
        return load_model(model).classified(new)
    cohort = read(model)
    description = describe(cohort, data)
    patients = load_new_patients(description.schema, new)  # this fails before the fitting
    return Predictor.fit(cohort, description).table(patients)


def _meant_as_saved(path: Path) -> bool:
    """JSON is also YAML, so a study file can end in .json too. It has a model and no checksum."""
    if not path.is_file():
        return path.suffix.lower() == ".json"
    if file.is_saved_model(path):
        return True
    text = path.read_bytes() if path.suffix.lower() == ".json" else None
    return text is not None and (b"model" not in text or file.CHECKSUM.encode() in text)


def _warning_of(result: T, messages: list[str]) -> T:
    for message in messages:
        warnings.warn(message, stacklevel=3)
    return result
