"""What a saved model holds: first what a person reads, then what `predict` reads."""

from dataclasses import replace
from functools import partial
from importlib.metadata import version
from math import isfinite
from typing import Any

from vestibstats.cohort.schema import Schema
from vestibstats.errors import InputError
from vestibstats.fitting.description import Description, Seen
from vestibstats.fitting.predict import Predictor, predicting_procedures
from vestibstats.fitting.procedure import Fitted
from vestibstats.models.encoding import Encoding
from vestibstats.report.brief import Brief
from vestibstats.results import measures
from vestibstats.results.analysis import Analysis
from vestibstats.results.estimates import Row
from vestibstats.results.keys import Family
from vestibstats.saving import codec
from vestibstats.saving.file import Document, sealed
from vestibstats.saving.parts import NAMES
from vestibstats.study.options import OVERALL, Study

# The options that decide which columns `predict` writes. Others, like `exclude`, can name patients.
OPTIONS = {"model", "primary", "tests", "given"}
QUOTED = (*measures.RATES, measures.AUC, measures.F2, *measures.AT_PREVALENCE)
CALIBRATION = (measures.SLOPE, measures.INTERCEPT)
FURTHER = (Family.CALIBRATION, Family.EXTERNAL)
WORDS = ("analysis", "group", "test", "measure")
NUMBERS = ("estimate", "conf_low", "conf_high", "level", "n", "prevalence")
DECIMALS = 6


def require_saveable(study: Study) -> None:
    for procedure in predicting_procedures(study):
        if not codec.strangers(procedure.estimator):
            continue
        instead = "classify with `vestibstats predict STUDY NEW`, which needs no saved model."
        if type(procedure.estimator) in NAMES:
            raise InputError(
                "A scikit-learn learner cannot be saved without a pickle, which could hold "
                f"patients' rows or run code. Set `cotraining: {{learner: c45}}`, or {instead}"
            )
        raise InputError(f"`model: {study.model}` cannot be saved. Use another model, or {instead}")


def document_of(predictor: Predictor, analysis: Analysis) -> Document:
    cohort, study, schema = analysis.cohort, analysis.study, predictor.description.schema
    counted = {"positive": 1, "negative": 0, "unlabelled": -1}
    options = study.model_dump(mode="json", include=OPTIONS, exclude_defaults=True)
    if study.kind.learns:
        options["primary"] = study.primary_model  # a later release may have another default
    censor = partial(_without_rare_levels, schema)
    return sealed(
        {
            "software": f"vestibstats {version('vestibstats')}",
            "title": study.title,
            "simulated": cohort.simulated,
            "primary": study.primary_model if study.kind.learns else predictor.test,
            "classes": {"positive": cohort.positive, "negative": cohort.negative},
            "fitted_on": {
                "unit": Brief(analysis).noun,
                **{name: int((cohort.y == label).sum()) for name, label in counted.items()},
            },
            "threshold": predictor.threshold if isfinite(predictor.threshold) else None,
            "measured_by": _method(analysis),
            "accuracy": [_figure(row) for row in _accuracy(analysis)],
            "columns": {
                name: seen.model_dump(mode="json", exclude_defaults=True)
                for name, seen in predictor.description.columns.items()
            },
            "study": options,
            "reading": schema.model_dump(mode="json", exclude_defaults=True),
            "estimators": {
                own.procedure.models[0]: codec.encode(own.estimator, censor)
                for own in predictor.models
            },
        }
    )


def predictor_of(document: Document) -> Predictor:
    schema = Schema.model_validate(document["reading"])
    options = {name: own for name, own in document["study"].items() if name in OPTIONS}
    options |= {name: document[name] for name in ("title", "simulated")}
    outcome = {"column": schema.outcome, "positive": schema.positive}
    study = Study.model_validate(options | {"outcome": outcome})
    columns = {name: Seen.model_validate(document["columns"][name]) for name in schema.predictors}
    models = []
    for procedure in predicting_procedures(study):
        estimator = codec.decode(document["estimators"][procedure.models[0]])
        if type(estimator) is not type(procedure.estimator):
            raise TypeError(f"{procedure.models[0]} is of another kind.")
        models.append(Fitted(procedure, estimator))
    return Predictor(study, Description(schema, columns), models)


def _without_rare_levels(schema: Schema, part: Any) -> Any:
    """A level that the schema lacks keeps its place, but not its name. No new patient has it."""
    if not isinstance(part, Encoding):
        return part
    levels = [
        own and tuple(level if level in schema.columns[name].levels else None for level in own)
        for name, own in zip(part.names, part.levels, strict=True)
    ]
    return replace(part, levels=tuple(levels))


def _method(analysis: Analysis) -> str:
    if not analysis.study.uses_folds:
        return "the study's own patients"
    return f"{analysis.study.folds}-fold cross-validation, repeats: {analysis.repeats}"


def _accuracy(analysis: Analysis) -> list[Row]:
    """The primary model's figures as the report quotes them, then calibration and other cohorts."""
    brief, by_test = Brief(analysis), not analysis.study.kind.learns
    quoted, further = [], []
    for row in analysis.estimates:
        key = row.key
        if key.model != brief.primary or key.versus or not (by_test or key.test == OVERALL):
            continue
        if key.family is Family.ACCURACY and key.measure in QUOTED:
            quoted.append(brief.row(key.model, key.measure, key.test))
        elif key.family in FURTHER and key.measure in (*QUOTED, *CALIBRATION):
            further.append(row)
    return [row for row in quoted + further if row.estimable]


def _figure(row: Row) -> dict[str, Any]:
    """Named as in estimates.csv."""
    key = row.key.public
    words = {name: getattr(key, name) for name in WORDS}
    numbers = {name: float(getattr(row, name)) for name in NUMBERS}
    return {name: text for name, text in words.items() if text} | {
        name: int(value) if name == "n" else round(value, DECIMALS)
        for name, value in numbers.items()
        if isfinite(value)
    }
