import numpy as np
import pandas as pd
import pytest
import yaml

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


def markers(n=80):
    rng = np.random.default_rng(0)
    ill = np.arange(n) % 3 == 0
    table = pd.DataFrame(rng.normal(10 + ill, 2, (2, n)).T.round(2), columns=["s100b", "ndka"])
    return table.assign(age=rng.integers(20, 80, n), outcome=np.where(ill, "poor", "good"))


def test_a_few_markers_propose_the_given_model(tmp_path):
    table = markers().assign(rapid=np.resize(["pos", "neg", "equivocal", "neg"], 80))
    cohort = load_cohort(drafted(tmp_path, table, positive="poor"))
    assert (cohort.markers, list(cohort.described)) == (["s100b", "ndka"], ["age"])
    assert cohort.indeterminate["rapid"].sum() == 20


def test_cotraining_is_proposed_only_with_unlabelled_patients(tmp_path):
    table = simulate(300)
    for rows, model in ((table, "cotraining"), (table.dropna(subset="diagnosis"), "stacked")):
        assert load_cohort(drafted(tmp_path, rows, positive="abnormal")).study.model == model


def test_missing_codes_are_drafted(tmp_path):
    table = markers()
    table.loc[:2, "s100b"] = [998, 999, -9]
    study = drafted(tmp_path, table, positive="poor")
    assert load_cohort(study).X["s100b"].isna().tolist() == [True] * 3 + [False] * 77


def test_a_file_without_a_header_is_said_to_have_none(tmp_path):
    markers().to_csv(tmp_path / "data.csv", index=False, header=False)
    with pytest.raises(InputError, match=r"no header.*--outcome column4"):
        save_draft(tmp_path / "data.csv")
    cohort = load_cohort(save_draft(tmp_path / "data.csv", outcome="column4", positive="poor"))
    assert cohort.X["column1"].tolist() == markers()["s100b"].tolist()


@pytest.mark.parametrize(("decoy", "true"), [("Dx", "Biopsy"), ("smoking_status", "stroke")])
def test_a_likely_name_does_not_make_the_outcome(tmp_path, decoy, true):
    table = markers().drop(columns="outcome").assign(**{decoy: np.arange(80) % 2})
    with pytest.raises(InputError, match="Say with --outcome"):
        drafted(tmp_path, table.assign(**{true: np.arange(80) // 40}), positive="1")


def test_a_column_that_restates_the_outcome_is_left_out(tmp_path):
    table = markers().assign(score=lambda t: np.where(t["outcome"] == "poor", 1, 4) + t.index % 2)
    study = drafted(tmp_path, table, positive="poor")
    assert "all but equal to the outcome" in study.read_text()
    assert load_cohort(study).unused_columns == ["score"]


def test_scattered_blanks_do_not_make_a_test_of_each_column(tmp_path):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.random((80, 150))).add_prefix("v").mask(lambda t: t < 0.1)
    study = drafted(tmp_path, table.assign(outcome=markers()["outcome"]), positive="poor")
    assert list(yaml.safe_load(study.read_text())["tests"]) == ["v0 and others"]
