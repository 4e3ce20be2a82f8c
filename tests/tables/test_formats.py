import shutil
import subprocess

import arff
import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest

from tests.cohort.clinic import assert_same_patients, clinic, csv_text, load, load_file
from vestibstats.cohort.new_patients import load_new_patients
from vestibstats.errors import InputError

CODES = {
    "diagnosis": {1: "abnormal", 2: "normal"},
    "side": {1: "right", 2: "none", 3: "côté gauche"},
}


def coded():
    table = clinic().astype({"falls": float})
    for name, labels in CODES.items():
        table[name] = table[name].map({label: code for code, label in labels.items()})
    return table


def write_arff(table, path):
    kinds = {"patient": "STRING", "falls": ["True", "False"]}
    kinds |= {name: list(labels.values()) for name, labels in CODES.items()}
    rows = table.astype({"falls": str}).astype(object)
    content = {
        "relation": "clinic",
        "attributes": [(name, kinds.get(name, "NUMERIC")) for name in table],
        "data": rows.where(rows.notna(), None).to_numpy().tolist(),
    }
    path.write_text(arff.dumps(content), encoding="utf-8")


WRITERS = {
    "clinic.csv": lambda table, path: table.to_csv(path, index=False),
    "clinic.tsv": lambda table, path: table.to_csv(path, index=False, sep="\t"),
    "clinic.xlsx": lambda table, path: table.to_excel(path, index=False),
    "clinic.parquet": lambda table, path: table.to_parquet(path),
    "indexed.parquet": lambda table, path: table.set_index("patient").to_parquet(path),
    "single.parquet": lambda table, path: table.astype({"caloric_left": "f4"}).to_parquet(path),
    "clinic.arff": write_arff,
    "clinic.sav": pyreadstat.write_sav,
    "clinic.dta": pyreadstat.write_dta,
    "clinic.xpt": pyreadstat.write_xport,
    "single.dta": lambda table, path: table.astype({"caloric_left": "f4"}).to_stata(
        path, write_index=False, version=118
    ),
    "coded.sav": lambda _, path: pyreadstat.write_sav(coded(), path, variable_value_labels=CODES),
    "coded.dta": lambda _, path: pyreadstat.write_dta(coded(), path, variable_value_labels=CODES),
}


def test_a_frame_is_read_as_it_stands():
    table, cohort = clinic(), load()
    for name in ("caloric_left", "caloric_right", "falls", "age"):
        np.testing.assert_array_equal(cohort.X[name], table[name].astype(float))
    assert cohort.X["side"].astype("str").equals(table["side"])
    assert list(cohort.X["side"].cat.categories) == ["côté gauche", "none", "right"]
    assert cohort.y[:6].tolist() == [1, 0, 0, 1, -1, 0]
    assert cohort.ids.tolist() == table["patient"].tolist()
    assert cohort.warnings == []


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_cohort(tmp_path, name):
    WRITERS[name](clinic(), tmp_path / name)
    cohort = load_file(tmp_path / name)
    assert_same_patients(cohort, load())
    assert cohort.rows.tolist() == list(range(2, 42))
    assert cohort.warnings == []


def test_pandas_own_types_give_the_same_cohort():
    table = clinic().convert_dtypes()
    table["side"] = pd.Categorical(table["side"], ["right", "unused", "none", "côté gauche"])
    assert_same_patients(load(table.set_axis(range(100, 60, -1))), load())


def test_a_formula_s_last_bits_do_not_matter(tmp_path):
    table = clinic()
    table["caloric_left"] = np.nextafter(table["caloric_left"], np.inf)
    assert not table.equals(clinic())
    table.to_parquet(tmp_path / "clinic.parquet")
    assert_same_patients(load_file(tmp_path / "clinic.parquet"), load())


def test_r_data_frames_keep_factors_labels_units_and_missing_codes(tmp_path):
    (tmp_path / "clinic.csv").write_text(csv_text(), encoding="utf-8")
    script = """
    x <- read.csv("clinic.csv", na.strings = "", encoding = "UTF-8")
    x$falls <- as.logical(x$falls)
    x$side <- factor(x$side, levels = rev(sort(unique(x$side))))
    x$diagnosis <- structure(
      ifelse(is.na(x$diagnosis), 9, ifelse(x$diagnosis == "abnormal", 1, 2)),
      labels = c(abnormal = 1, normal = 2, unknown = 9), na_values = 9,
      class = c("haven_labelled_spss", "haven_labelled", "vctrs_vctr", "double"))
    x$caloric_right[is.na(x$caloric_right)] <- -98
    attr(x$caloric_right, "na_range") <- c(-99, -90)
    attributes(x$age) <- list(label = "Age", units = "years")
    x$seen <- as.Date("2020-01-01") + 1:40
    x$visit <- 1:40
    x$score <- c(NA, 2:40)
    x$smokes <- c(NA, rep(TRUE, 39))
    x$nested <- as.list(1:40)
    saveRDS(x, "clinic.rds")
    saveRDS(x[1, ], "one.rds")
    saveRDS(1:3, "vector.rds")
    """
    (tmp_path / "write.R").write_text(script)
    assert shutil.which("Rscript"), "R writes this test's files; use ./run test"
    subprocess.run(["Rscript", "--vanilla", "write.R"], cwd=tmp_path, check=True)
    cohort = load_file(tmp_path / "clinic.rds")
    assert_same_patients(cohort, load())
    assert cohort.labels == {"age": "Age (years)"}
    X = load_file(tmp_path / "clinic.rds", tests={"A": ["score", "smokes"]}).X
    np.testing.assert_array_equal(X[:2], [[np.nan, np.nan], [2, 1]])
    with pytest.raises(InputError, match="is a date"):
        load_file(tmp_path / "clinic.rds", tests={"A": "seen"})
    assert load_new_patients(cohort.schema, tmp_path / "one.rds").X.equals(cohort.X[:1])
    with pytest.raises(InputError, match="holds no data frame"):
        load_file(tmp_path / "vector.rds")


def test_spss_missing_codes_and_variable_labels_are_honoured(tmp_path):
    table = coded().fillna({"caloric_left": 999, "diagnosis": 9})
    pyreadstat.write_sav(
        table,
        tmp_path / "clinic.sav",
        variable_value_labels=CODES,
        missing_ranges={"caloric_left": [{"lo": 990, "hi": 999}], "diagnosis": [9]},
        column_labels={"caloric_left": "Left ear (°/s)", "age": "Age"},
    )
    outcome = {"column": "diagnosis", "positive": 1, "negative": "Normal"}
    cohort = load_file(tmp_path / "clinic.sav", outcome=outcome, labels={"AGE": "Age (years)"})
    assert cohort.X.equals(load().X)
    assert cohort.y.tolist() == load().y.tolist()
    assert cohort.positive == "abnormal"
    assert cohort.labels == {"caloric_left": "Left ear (°/s)", "age": "Age (years)"}


def test_labels_that_are_numerals_come_before_codes(tmp_path):
    labels = {"diagnosis": {1: "0", 2: "1"}}
    pyreadstat.write_dta(coded(), tmp_path / "clinic.dta", variable_value_labels=labels)
    outcome = {"column": "diagnosis", "positive": 0, "negative": 1}
    assert load_file(tmp_path / "clinic.dta", outcome=outcome).y.tolist() == load().y.tolist()
    with pytest.raises(InputError, match="named as two different classes"):
        load_file(tmp_path / "clinic.dta", outcome=outcome | {"positive": 2})


def test_labels_on_some_values_leave_a_column_numeric(tmp_path):
    table, path = coded(), tmp_path / "clinic.sav"
    table.loc[0, "age"], table.loc[1, "caloric_left"] = 90, 999
    labels = CODES | {"age": {90: "90 or older"}, "caloric_left": {999: "not done"}}
    pyreadstat.write_sav(table, path, variable_value_labels=labels)
    with pytest.raises(InputError, match=r"row 3, column 'caloric_left'.*labelled 'not done'"):
        load_file(path)
    cohort = load_file(path, missing="Not done")
    assert cohort.X.loc[0, "age"] == 90
    assert np.isnan(cohort.X.loc[1, "caloric_left"])
    assert ["Only some values of 'age'" in warning for warning in cohort.warnings] == [True]


def test_the_sheet_with_the_study_s_columns_is_found(tmp_path):
    with pd.ExcelWriter(tmp_path / "clinic.xlsx") as book:
        pd.DataFrame({"variable": clinic().columns}).to_excel(book, sheet_name="Key")
        clinic().to_excel(book, sheet_name="Data", index=False, startrow=3, startcol=2)
    cohort = load_file(tmp_path / "clinic.xlsx")
    assert_same_patients(cohort, load())
    assert cohort.rows[0] == 5


def test_two_likely_sheets_need_a_choice(tmp_path):
    with pd.ExcelWriter(tmp_path / "clinic.xlsx") as book:
        clinic(60).to_excel(book, sheet_name="2019", index=False)
        clinic().to_excel(book, sheet_name="2020", index=False)
    with pytest.raises(InputError, match="several sheets: '2019', '2020'"):
        load_file(tmp_path / "clinic.xlsx")
    with pytest.raises(InputError, match="Did you mean '2020'"):
        load_file(tmp_path / "clinic.xlsx", sheet="2021")
    assert_same_patients(load_file(tmp_path / "clinic.xlsx", sheet=2020), load())


def test_merged_cells_are_read_as_they_look(tmp_path):
    clinic().to_excel(tmp_path / "clinic.xlsx", index=False, startrow=1)
    book = openpyxl.load_workbook(tmp_path / "clinic.xlsx")
    sheet = book.active
    sheet["A1"], sheet["B1"], sheet["C1"] = "patient", "diagnosis", "Caloric"
    for cells in ("A1:A2", "B1:B2", "C1:D1", "B4:B5"):
        sheet.merge_cells(cells)
    book.save(tmp_path / "clinic.xlsx")
    assert_same_patients(load_file(tmp_path / "clinic.xlsx"), load())
