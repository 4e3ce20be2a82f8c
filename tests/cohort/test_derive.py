import numpy as np
import pandas as pd
import pytest

from tests.cohort.clinic import clinic, load, refused
from vestibstats.cohort.new_patients import load_new_patients
from vestibstats.cohort.schema import Schema

NAN = np.nan
SMALL = pd.DataFrame(
    {
        "ill": ["yes", "no", "yes", "no"],
        "a": [1, 0, NAN, 0.1],
        "b (%)": [3, 0, 5, 0.2],
        "Sex": ["F", "M", "M", None],
    }
)


def derived(formula):
    study = {"id": None, "outcome": {"column": "ill", "positive": "yes"}, "model": "given"}
    return load(SMALL, **study, derive={"d": formula}, tests="d", numeric="d")


@pytest.mark.parametrize(
    ("formula", "values", "undefined"),
    [
        ("abs(a - `b (%)`) / (A + `b (%)`)", [0.5, NAN, NAN, 1 / 3], 1),
        ("1 / (1 / a)", [1, NAN, NAN, 0.1], 1),
        ("1 / a if a > 0 else 7", [1, 7, NAN, 10], 0),
        ("log10(a)", [0, NAN, NAN, -1], 1),
        ("1 + a^2 * 2", [3, 1, NAN, 1.02], 0),
        ("a + `b (%)` == 0.3", [0, 0, NAN, 1], 0),
        ("0 < a ≤ 0.5", [0, 0, NAN, 1], 0),
        ("a > 0.5 or `b (%)` > 4", [1, 0, 1, 0], 0),
        ("a > 0.5 and `b (%)` < 4", [1, 0, 0, 0], 0),
        ("not sex == 'f'", [0, 1, 1, NAN], 0),
        ("max(a, `b (%)`, 1) + missing(sex)", [3, 1, NAN, 2], 0),
    ],
)
def test_a_formula(formula, values, undefined):
    cohort = derived(formula)
    np.testing.assert_allclose(cohort.X["d"], values)
    assert cohort.undefined.get("d", 0) == undefined


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("a.real", "a formula cannot"),
        ("a[0]", "a formula cannot"),
        ("[a for a in a]", "a formula cannot"),
        ("abs(a, a)", "a formula cannot"),
        ("min() + a", "a formula cannot"),
        ("a % 2", "a formula cannot"),
        ("round(a)", "has no function 'round'"),
        ("a = 1", "Equality is =="),
        ("a ** 9 ** 9", "a power above 100"),
        ("a" + " + a" * 300, "longer than 1,000"),
        ("'x' * 9 + a", "arithmetic on words"),
        ("sex + 1", "arithmetic on words"),
        ("sex == 'female'", "the column holds 'F', 'M'"),
        ("aa + 1", "'aa' is not a column...Did you mean 'a'"),
        ("d + 1", "derived earlier"),
        ("ill == 'yes'", "which is the outcome column"),
    ],
)
def test_a_bad_formula(formula, message):
    with refused(f"derive.d...{message}"):
        derived(formula)


def test_a_derived_outcome_names_the_predictors_behind_it():
    derive = {"total": "caloric_left + caloric_right", "weak": "total < 25"}
    cohort = load(derive=derive, outcome={"column": "weak", "positive": "yes"})
    total = clinic()["caloric_left"] + clinic()["caloric_right"]
    assert cohort.y.tolist() == np.where(total.isna(), -1, total < 25).tolist()
    assert cohort.defined_by == ["caloric_left", "caloric_right"]


def test_new_patients_are_derived_from_a_schema_without_the_data():
    derive = {"ratio": "caloric_left / caloric_right", "old": "age > 60 and side != 'none'"}
    cohort = load(derive=derive, tests={"A": "ratio", "B": ["old", "side"]})
    saved = cohort.schema.model_dump_json()
    assert "P001" not in saved
    schema = Schema.model_validate_json(saved)
    assert load_new_patients(schema, clinic()[:2]).X.equals(cohort.X[:2])
    with refused("lacks 'caloric_right'"):
        load_new_patients(schema, clinic().drop(columns="caloric_right"))
    untested = load_new_patients(schema, clinic().drop(columns=["caloric_left", "caloric_right"]))
    assert untested.X["ratio"].isna().all()


def test_a_source_s_limits_are_counted_among_the_rows_that_stay():
    first = clinic().assign(visit=1, crp=["<5", "<5", *range(10, 48)])
    table = pd.concat([first, first.assign(visit=2, crp=["<3"] * 9 + list(range(10, 41)))])
    options = {"derive": {"high": "crp > 20"}, "visit": {"column": "visit", "keep": "first"}}
    beyond = load(table, **options, describe="high").beyond_range["crp"]
    assert (beyond.below, beyond.limits) == (2, ["<5"])
