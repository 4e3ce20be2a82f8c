import numpy as np
import pandas as pd
import pytest

from tests.cohort.clinic import clinic, csv_text
from vestibstats.cohort.load import load_cohort
from vestibstats.cohort.simulator import TESTS, simulate
from vestibstats.drafting.draft import draft_study
from vestibstats.errors import InputError


def drafted(folder, table, **options):
    table.to_csv(folder / "my data.csv", index=False)
    return save_draft(folder / "my data.csv", **options)


def save_draft(data, **options):
    study = data.parent / "étude 1" / "study.yml"
    text = draft_study(data, study.parent, **options)
    study.parent.mkdir(exist_ok=True)
    study.write_text(text, encoding="utf-8")
    return study


def test_the_simulator_s_tests_are_recovered(tmp_path):
    cohort = load_cohort(drafted(tmp_path, simulate(600), positive="abnormal"))
    assert {test: set(of) for test, of in cohort.tests.items()} == {
        test: set(of) for test, of in TESTS.items()
    }
    assert (cohort.study.id, cohort.negative) == ("patient", "normal")


def test_the_positive_value_is_left_to_the_user(tmp_path):
    study = drafted(tmp_path, clinic())
    text = study.read_text(encoding="utf-8")
    assert "abnormal: 13 rows" in text
    line = text.splitlines().index("  positive:") + 1
    with pytest.raises(InputError, match=f"line {line}: outcome.positive is not filled in"):
        load_cohort(study)
    study.write_text(text.replace("  positive:", "  positive: normal"), encoding="utf-8")
    assert load_cohort(study).negative == "abnormal"


def test_a_third_outcome_is_not_assumed_to_be_negative(tmp_path):
    study = drafted(tmp_path, clinic().fillna({"diagnosis": "unsure"}), positive="abnormal")
    with pytest.raises(InputError, match=r"outcome\.negative is needed.*'normal', 'unsure'"):
        load_cohort(study)


def test_an_unclear_outcome_is_asked_for(tmp_path):
    table = clinic().rename(columns={"diagnosis": "mri"}).assign(ct=clinic()["diagnosis"])
    with pytest.raises(InputError, match=r"outcome\.column is not filled in"):
        load_cohort(drafted(tmp_path, table))
    with pytest.raises(InputError, match=r"--outcome.*'mri', 'ct'"):
        drafted(tmp_path, table, positive="abnormal")
    with pytest.raises(InputError, match="Did you mean 'abnormal'"):
        drafted(tmp_path, table, outcome="MRI", positive="abnorml")


def test_awkward_names_survive(tmp_path):
    names = [
        "no",
        "1.0",
        "a: b",
        "#x",
        "*",
        "g [l]",
        "g [r]",
        "q?",
        '"it\'s"',
        "Overall",
        "x:score",
        "null",
        "a\\b",
        "{a}",
        "o_1",
        "O_2",
        "~",
    ]
    rng = np.random.default_rng(0)
    measures = pd.DataFrame(rng.random((40, len(names))), columns=names)
    table = measures.mask(measures < 0.3).assign(o_outcome=np.resize(["yes", "no"], 40))
    cohort = load_cohort(drafted(tmp_path, table, positive="yes"))
    assert sorted(cohort.X.columns) == sorted(names)


def test_identifiers_dates_and_notes_are_left_out(tmp_path):
    table = clinic().assign(
        surname=[f"Secret{i % 30}" for i in range(40)],
        caloric_date=pd.date_range("2020-01-01", periods=40),
        hospital_no=np.arange(40) * 13,
        empty=None,
    )
    study = drafted(tmp_path, table, positive="abnormal")
    assert load_cohort(study).unused_columns == ["surname", "caloric_date", "hospital_no", "empty"]
    assert "Secret" not in study.read_text(encoding="utf-8")


def test_columns_of_calls_propose_the_given_model(tmp_path):
    calls = np.resize(["abnormal", "normal"], 40)
    table = clinic()[["patient", "diagnosis"]].assign(ct=calls, mri=calls[::-1])
    cohort = load_cohort(drafted(tmp_path, table, positive="abnormal"))
    assert (cohort.study.model, list(cohort.tests)) == ("given", ["ct", "mri"])


def test_untidy_files_are_drafted(tmp_path):
    text = "Our clinic, 2020\n\n" + csv_text(sep=";", decimal=",")
    (tmp_path / "clinic.csv").write_text(text, encoding="cp1252")
    with pd.ExcelWriter(tmp_path / "clinic.xlsx") as book:
        pd.DataFrame({"Notes": ["none"]}).to_excel(book, sheet_name="Read me")
        clinic().to_excel(book, sheet_name="2020", index=False, startrow=2)
    for name in ("clinic.csv", "clinic.xlsx"):
        assert load_cohort(save_draft(tmp_path / name, positive="abnormal")).X.shape == (40, 5)
