"""A small clinic's table and study, for the tests of reading."""

import re

import numpy as np
import pandas as pd
import pytest

from vestibstats.cohort.load import load_cohort
from vestibstats.errors import InputError

STUDY = {
    "id": "patient",
    "outcome": {"column": "diagnosis", "positive": "abnormal", "negative": "normal"},
    "model": "cotraining",
    "tests": {"CALORIC": "caloric_*", "BEDSIDE": ["side", "falls", "age"]},
}
STUDY_TEXT = """\
data: clinic.csv
id: patient
outcome:
  column: diagnosis
  positive: abnormal
  negative: normal
model: cotraining
tests:
  CALORIC: ["caloric_*"]
  BEDSIDE: [side, falls, age]
"""


def clinic(n=40):
    """Row i of the frame is row i + 2 of its file. Row 6 and every tenth after it is unlabelled."""
    rng = np.random.default_rng(1)
    table = pd.DataFrame(
        {
            "patient": [f"P{i:03}" for i in range(n)],
            "diagnosis": np.resize(["abnormal", "normal", "normal"], n),
            "caloric_left": rng.normal(10, 12, n).round(2),
            "caloric_right": rng.normal(15, 5, n).round(1),
            "side": rng.choice(["right", "none", "côté gauche"], n),
            "falls": rng.random(n) < 0.4,
            "age": rng.integers(20, 90, n),
        }
    )
    table.loc[4::10, "diagnosis"] = None
    table.loc[2::7, ["caloric_left", "caloric_right"]] = np.nan
    table.loc[3::11, "side"] = None
    return table


def with_cell(row, column, value):
    """The clinic with one cell changed; `row` is as a spreadsheet numbers it."""
    table = clinic().astype({column: object})
    table.loc[row - 2, column] = value
    return table


def load(table=None, **options):
    return load_cohort(STUDY | options, clinic() if table is None else table)


def load_file(path, **options):
    return load_cohort(STUDY | {"data": path} | options)


def load_text(folder, text, name="clinic.csv", saved_as="utf-8", **options):
    (folder / name).write_bytes(text.encode(saved_as))
    return load_file(folder / name, **options)


def load_yaml(folder, text, table=None):
    (clinic() if table is None else table).to_csv(folder / "clinic.csv", index=False)
    (folder / "study.yml").write_text(text, encoding="utf-8")
    return load_cohort(folder / "study.yml")


def csv_text(table=None, **options):
    return (clinic() if table is None else table).to_csv(
        index=False, lineterminator="\n", **options
    )


def assert_same_patients(cohort, expected):
    pd.testing.assert_frame_equal(cohort.X, expected.X, check_exact=True)
    pd.testing.assert_series_equal(cohort.ids, expected.ids)
    assert cohort.y.tolist() == expected.y.tolist()
    assert cohort.tests == expected.tests
    assert (cohort.positive, cohort.negative) == (expected.positive, expected.negative)


def refused(message):
    """`...` in the message stands for any text."""
    return pytest.raises(InputError, match=".*".join(map(re.escape, message.split("..."))))
