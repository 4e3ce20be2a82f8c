import hashlib
from importlib.metadata import version

import pytest
import yaml

from tests.cohorts import given
from vestibstats.analysis.run import run_analysis
from vestibstats.cohort.load import load_cohort
from vestibstats.report.sections import provenance

STUDY, TABLE = given({("ill", "ill"): 9, ("well", "well"): 9}, ["A"])


def provenance_of(study, data=None):
    _, table, _, listing = provenance.section(run_analysis(load_cohort(study, data))).blocks
    return dict(table.rows), listing.content


@pytest.fixture
def data(tmp_path):
    path = tmp_path / "private folder" / "calls.csv"
    path.parent.mkdir()
    TABLE.to_csv(path, index=False)
    return path


def test_a_study_file_is_listed_without_comments_or_folders(tmp_path, data):
    written = yaml.safe_dump(STUDY | {"data": str(data), "seed": 7, "title": "Ωmega *é*"})
    (tmp_path / "study.yml").write_text(f"# Ask about the man in bed 4\n{written}", "utf-8")
    lines, listing = provenance_of(tmp_path / "study.yml")
    assert yaml.safe_load(listing) == yaml.safe_load(written) | {"data": "calls.csv"}
    assert "bed 4" not in listing
    assert (lines["Data"], lines["Seed"]) == ("calls.csv", "7")
    assert lines["SHA-256 of the data"] == hashlib.sha256(data.read_bytes()).hexdigest()
    assert f"scipy\xa0{version('scipy')}" in lines["Libraries"]
    assert "Cross-validation" not in lines


def test_a_relative_path_is_kept(tmp_path, data):
    relative = data.relative_to(tmp_path).as_posix()
    (tmp_path / "study.yml").write_text(yaml.safe_dump(STUDY | {"data": relative}))
    assert yaml.safe_load(provenance_of(tmp_path / "study.yml")[1])["data"] == relative


def test_options_from_python_are_listed_as_a_study_that_runs(tmp_path, data):
    lines, listing = provenance_of(STUDY, TABLE)
    assert lines["Data"] == "A table supplied from Python"
    assert provenance_of(yaml.safe_load(listing), TABLE) == (lines, listing)
    assert str(tmp_path) not in repr(provenance_of(STUDY | {"data": data}))
