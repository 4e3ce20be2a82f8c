"""Each mistake is refused with its place, its cause and a remedy."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from tests.cohort.clinic import (
    clinic,
    load,
    load_file,
    refused,
    with_cell,
)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize(
    ("column", "cell", "message"),
    [
        ("caloric_left", "not done", "'not done' is not a number...under `missing`"),
        ("caloric_left", "none", "'none' is not a number"),
        ("caloric_left", "10²", "is not a number"),
        ("caloric_left", True, "is not a number"),
        ("caloric_left", "#DIV/0!", "'#DIV/0!' is not a number"),
        ("caloric_left", pd.Timestamp("2020-05-01"), "'2020-05-01...is not a number"),
        ("caloric_left", "1,234", "could be a decimal or have a thousands separator"),
        ("caloric_left", "5 100", "thousands separator...decimal: point"),
        ("side", "#REF!", "is a spreadsheet error"),
        ("side", "31/01/2020", "is a date"),
        ("diagnosis", "abnromal", "does not name. Did you mean 'abnormal'"),
        ("patient", None, "an empty cell is no id"),
    ],
)
def test_a_bad_cell(tmp_path, suffix, column, cell, message):
    table, path = with_cell(7, column, cell), tmp_path / f"clinic{suffix}"
    (table.to_csv if suffix == ".csv" else table.to_excel)(path, index=False)
    with refused(f"{path.name}, row 7, column {column!r}: ...{message}"):
        load_file(path)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (with_cell(9, "patient", "p001 "), "rows 3 and 9...is repeated...leak across folds"),
        (clinic().assign(side=[f"Name {i}x" for i in range(40)]), "identifiers or free text"),
        (clinic().assign(side=["no"] * 30 + [f"saw Dr {i}" for i in range(10)]), "free text"),
        (clinic().assign(side=[None] * 35 + list("ABCDE")), "identifiers or free text"),
        (with_cell(9, "side", "a@example.org"), "identifiers or free text"),
        (clinic().assign(side=["word " * 30, "no"] * 20), "identifiers or free text"),
        (clinic().assign(age=[f"{i} years" for i in range(40)]), "'0 years' is not a plain number"),
        (clinic().assign(age=[f"{i},000" for i in range(1, 41)]), "could be a decimal"),
        (clinic().assign(age=pd.date_range("2020-01-01", periods=40)), "is a date"),
        (clinic().assign(caloric_id=np.arange(40) * 7), "'caloric_id' looks like identifiers"),
        (clinic().assign(caloric_date=np.arange(40) + 44000), "'caloric_date' looks like dates"),
        (clinic().rename(columns={"falls": "age"}).assign(falls=1), "2 columns named 'age'"),
        (clinic().rename(columns={"falls": "Age", "age": "AGE"}).assign(falls=1), "could be any"),
        (clinic().rename(columns={"age": "aged"}), "tests.BEDSIDE: 'age'...Did you mean 'aged'"),
        (clinic(20), "'abnormal' has 7 patients, too few for 10 folds...`folds: 7`"),
        (clinic().assign(diagnosis="normal"), "no patient...has 'abnormal'...holds 'normal'"),
        (clinic()[:0], "no rows of data"),
        (np.zeros((3, 3)), "must be a pandas DataFrame"),
    ],
)
def test_a_bad_table(table, message):
    with refused(message):
        load(table)


def test_a_test_coded_against_the_outcome_is_not_reversed(tmp_path):
    table = pd.DataFrame({"patient": [1, 2], "diagnosis": [1, 2], "scan": [2, 1]})
    labels = {"scan": {1: "Negative", 2: "Positive"}}
    pyreadstat.write_sav(table, tmp_path / "clinic.sav", variable_value_labels=labels)
    with refused("column 'scan': '1' is the outcome's positive code, but here it means 'Negative'"):
        load_file(
            tmp_path / "clinic.sav",
            model="given",
            tests="scan",
            outcome={"column": "diagnosis", "positive": 1},
        )


@pytest.mark.parametrize(
    ("visits", "keep", "message"),
    [
        (("01/02/2020", "02/01/2020"), "first", "does not say which visit is the first"),
        ((1, None), "last", "row 42...an empty cell does not say"),
        ((1, 1), "first", "rows 2 and 42...also share the visit"),
        ((1, 2), "baseline", "no row...has 'baseline'"),
    ],
)
def test_visits_that_cannot_be_chosen(visits, keep, message):
    table = pd.concat(
        [clinic().assign(visit=visits[0]), clinic()[:1].assign(visit=visits[1], age=1)]
    )
    with refused(message):
        load(table, visit={"column": "visit", "keep": keep})
