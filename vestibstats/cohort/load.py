"""From a study and its tables to a checked cohort."""

import hashlib
import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml

from vestibstats.cohort.assemble import Assembled, assemble
from vestibstats.cohort.cohort import Cohort
from vestibstats.cohort.derive import Derivation
from vestibstats.cohort.formulas import Formula
from vestibstats.cohort.new_patients import respelt
from vestibstats.cohort.repeats import refuse_shared_patients
from vestibstats.errors import InputError, did_you_mean
from vestibstats.study.file import read_study, study_text, validate_study
from vestibstats.study.options import Study
from vestibstats.study.resolve import check_against_values, resolve
from vestibstats.tables.readers import read_table
from vestibstats.tables.spelling import counted
from vestibstats.tables.table import Table


def load_cohort(
    study: str | os.PathLike[str] | Mapping[str, Any] | Study, data: pd.DataFrame | None = None
) -> Cohort:
    """Read and check a study's patients. `data` takes the place of the study's data file."""
    if isinstance(study, str | os.PathLike):
        text = study_text(Path(study))
        study = read_study(Path(study))
    else:
        study = study if isinstance(study, Study) else validate_study(study)
        text = _as_yaml(study)
    if data is not None:
        study = study.model_copy(update={"data": None, "sheet": None})
        table, digest = _from_frame(data)
    elif study.data:
        table, digest = _from_file(study, study.data, study.sheet)
    else:
        raise InputError("The study names no data file. Add, for example, `data: cohort.csv`.")
    if not len(table.rows):
        raise InputError(f"{table.source} has no rows of data below its header.")
    study = resolve(study, table)
    derivation = Derivation(study.derive, table.names)
    own = assemble(table, derivation.checked(study), derivation)
    cohort = own.cohort
    check_against_values(cohort.study, cohort.X)
    _check_enough_cases(cohort)
    external = {name: _external(name, own, derivation) for name in study.external}
    warnings = [f"{name}: {text}" for name, other in external.items() for text in other.warnings]
    return replace(
        cohort,
        data_sha256=digest,
        study_text=text,
        external=external,
        warnings=cohort.warnings + warnings,
    )


def _external(name: str, own: Assembled, derivation: Derivation) -> Cohort:
    study = own.cohort.study
    source = study.external[name]
    table, digest = _from_file(study, source.data, source.sheet)
    unused = own.cohort.unused_columns
    table = respelt(table, [column for column in own.rules if column not in unused])

    def has(column: str | None) -> bool:
        if column in derivation.formulas and column not in table.names:
            return all(map(has, derivation.formulas[column].sources))
        return column in table.names

    needed = {study.outcome.column: "outcome", study.cluster: "cluster"}
    needed |= dict.fromkeys(study.exclude, "exclude")
    for column, option in needed.items():
        # Ids of `data` that the study excludes mean nothing in another table.
        if column and not has(column) and not (option == "exclude" and column == study.id):
            raise InputError(
                f"external.{name}: {table.source} has no column {column!r}, which `{option}` "
                f"needs.{did_you_mean(column, table.names)} Add it, or rename the table's own."
            )
    applicable = {
        "data": source.data,
        "sheet": source.sheet,
        "external": {},
        "site": None,
        "id": study.id if has(study.id) else None,
        "visit": study.visit if study.visit and has(study.id) and has(study.visit.column) else None,
        "exclude": {c: rule for c, rule in study.exclude.items() if c != study.id},
        "describe": [column for column in study.describe if has(column)],
        "subgroups": {column: cuts for column, cuts in study.subgroups.items() if has(column)},
    }
    other = assemble(table, study.model_copy(update=applicable), derivation, own)
    if (other.cohort.y < 0).all():
        raise InputError(f"external.{name}: no patient in {table.source} has an outcome.")
    ids = None if own.patients is None or other.patients is None else (own.patients, other.patients)
    refuse_shared_patients(own.cohort, other.cohort, name, ids)
    return replace(other.cohort, data_sha256=digest)


def _from_frame(data: pd.DataFrame) -> tuple[Table, str]:
    if not isinstance(data, pd.DataFrame):
        raise InputError("`data` must be a pandas DataFrame. Name a file in the study instead.")
    table = Table.from_frame("the DataFrame", data)
    digest = hashlib.sha256()
    for column in table.columns:
        digest.update(repr((column.name, column.nominal, column.scale and column.order)).encode())
        digest.update(column.codes.tobytes() + column.stored.tobytes())
        digest.update("\0".join(column.text.to_numpy(zero_copy_only=False)).encode())
    return table, digest.hexdigest()


def _from_file(study: Study, path: Path, sheet: str | None) -> tuple[Table, str]:
    expected = [study.outcome.column, *filter(None, [study.id]), *study.columns]
    expected += [n for name, text in study.derive.items() for n in Formula(name, text).sources]
    table = read_table(path, expected, sheet, study.encoding, study.header)
    with path.open("rb") as file:
        return table, hashlib.file_digest(file, "sha256").hexdigest()


def _as_yaml(study: Study) -> str:
    options = study.model_dump(mode="json", exclude_defaults=True)
    return yaml.safe_dump(options, sort_keys=False, allow_unicode=True, default_flow_style=None)


def _check_enough_cases(cohort: Cohort) -> None:
    study, y = cohort.study, cohort.y
    patients = np.arange(len(y)) if cohort.clusters is None else cohort.clusters
    count, name = min(
        (np.count_nonzero(np.bincount(patients[y == label])), name)
        for label, name in ((1, cohort.positive), (0, cohort.negative))
    )
    if study.kind.learns and count < study.folds:
        remedy = f"Set `folds: {count}` in the study" if count > 1 else "More cases are needed"
        raise InputError(
            f"The class {name!r} has {counted(int(count), 'patient')}, too few for "
            f"{study.folds} folds: each fold needs one. {remedy}."
        )
