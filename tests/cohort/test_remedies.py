"""Each option that a refusal names gives the right result. tests/tables/ has more."""

import numpy as np
import pytest

from tests.cohort.clinic import clinic, load, refused, with_cell

AGE = clinic()["age"]
WARDS = [f"ward {letter}" for letter in "abcdefghijklmnopqrstuvwx"]
GIVEN = {"model": "given", "tests": "scan"}
SCANNED = clinic().assign(scan=np.resize(["seen", "unseen"], 40))


def outcome(**options):
    return {"outcome": {"column": "diagnosis", "positive": "abnormal"} | options}


def age_in_row_7(cohort):
    return cohort.X["age"][5]


@pytest.mark.parametrize(
    ("table", "options", "named", "remedy", "holds"),
    [
        (
            with_cell(7, "age", "not done"),
            {},
            "`missing`",
            {"missing": "not done"},
            lambda c: np.isnan(age_in_row_7(c)),
        ),
        (
            with_cell(7, "age", "infant"),
            {},
            "`below_range`",
            {"below_range": "infant"},
            lambda c: c.X["age"].argmin() == 5,
        ),
        (
            with_cell(7, "age", "very old"),
            {},
            "`above_range`",
            {"above_range": "very old"},
            lambda c: c.X["age"].argmax() == 5,
        ),
        (
            with_cell(7, "age", "1,234"),
            {},
            "`decimal: point`",
            {"decimal": "point"},
            lambda c: age_in_row_7(c) == 1234,
        ),
        (
            with_cell(7, "side", "#REF!"),
            {},
            "`missing`",
            {"missing": "#REF!"},
            lambda c: c.X["side"].isna()[5],
        ),
        (
            with_cell(7, "side", "Don't know"),
            {},
            "`real: ",
            {"real": {"side": "Don't know"}},
            lambda c: c.X["side"][5] == "Don't know" and not c.warnings,
        ),
        (
            clinic().assign(side=np.resize(WARDS, 40)),
            {},
            "`nominal`",
            {"nominal": "side"},
            lambda c: c.X["side"].nunique() == 24,
        ),
        (
            with_cell(7, "diagnosis", "unsure"),
            outcome(),
            "outcome.unlabelled",
            outcome(unlabelled="unsure"),
            lambda c: c.y[5] == -1,
        ),
        (
            with_cell(7, "diagnosis", "fine"),
            outcome(),
            "outcome.negative",
            outcome(negative=["normal", "fine"]),
            lambda c: c.y[5] == 0,
        ),
        (clinic(20), {}, "`folds: 7`", {"folds": 7}, lambda c: c.y.tolist().count(1) == 7),
        (
            with_cell(7, "patient", "P000"),
            {},
            "`cluster: patient`",
            {"cluster": "patient"},
            lambda c: c.clusters[5] == c.clusters[0],
        ),
        (
            clinic(),
            {"tests": {"A": "age"}, "site": "side"},
            "`exclude: {side: NA}`",
            {"exclude": {"side": "NA"}},
            lambda c: len(c.sites) == 36,
        ),
        (
            SCANNED,
            GIVEN,
            "given.positive",
            {"given": {"positive": "seen", "negative": "unseen"}},
            lambda c: c.X["scan"][:2].tolist() == [1, 0],
        ),
        (
            SCANNED,
            GIVEN,
            "`ordered`",
            {"ordered": {"scan": ["unseen", "seen"]}},
            lambda c: c.schema.scores(c.X["scan"])[:2].tolist() == [2, 1],
        ),
        (
            clinic(),
            {"model": "given", "tests": "age", "given": {"probability": "age"}},
            "`derive: {share: age / 100}`",
            {"derive": {"share": "age / 100"}, "tests": "share", "given": {"probability": "share"}},
            lambda c: np.allclose(c.X["share"], AGE / 100),
        ),
    ],
)
def test_a_remedy_works(table, options, named, remedy, holds):
    with refused(named):
        load(table, **options)
    assert holds(load(table, **options | remedy))
