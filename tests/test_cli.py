import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pandas as pd
import pytest
import yaml

from tests.cohorts import battery
from tests.publish.reading import program
from tests.publish.samples import write_study
from vestibstats.cli import main


@pytest.fixture
def folder(tmp_path, monkeypatch):
    study, table = battery({"A": 3, "B": 2}, n=200)
    table.to_csv(tmp_path / "cohort.csv", index=False)
    (tmp_path / "study.yml").write_text(yaml.safe_dump(study | {"data": "cohort.csv"}))
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_help_loads_no_heavy_library():
    loaded = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "vestibstats", "--help"],
        capture_output=True,
        text=True,
        check=True,
    )
    assert "analyze" in loaded.stdout
    assert "numpy" not in loaded.stderr


def test_analyze_writes_the_same_files_for_any_number_of_jobs(folder, capsys):
    for jobs in "12":
        assert main(["analyze", "study.yml", "--out", jobs, "--jobs", jobs]) == 0
    assert (folder / "1/estimates.csv").read_bytes() == (folder / "2/estimates.csv").read_bytes()
    estimates = pd.read_csv("1/estimates.csv")
    assert ",".join(estimates).startswith(
        "analysis,model,test,measure,estimate,conf_low,conf_high,p_value,n,method,note"
    )
    assert not estimates.duplicated(["analysis", "model", "test", "measure"]).any()
    assert len(pd.read_csv("1/predictions.csv")) == 200
    printed = capsys.readouterr().out
    assert printed.index("200 ") < printed.index("estimates.csv")


def test_predict_calls_new_patients_but_not_one_without_tests(folder):
    (folder / "new.csv").write_text(
        "patient,t0_signal,t0_noise,t1_signal,t1_noise\nN1,3.5,0,2.5,0\nN2,-1,0,,\nN3,,,,\n"
    )
    for _ in range(2):  # it may replace its own output
        assert main(["predict", "study.yml", "new.csv", "--out", "calls.csv"]) == 0
    calls = pd.read_csv("calls.csv", index_col="id")
    assert calls["call"].fillna("none").to_dict() == {"N1": "ill", "N2": "well", "N3": "none"}


def test_a_simulated_cohort_goes_from_init_to_estimates(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for patients in ("50", "400"):
        assert main(["simulate", "--patients", patients, "--out", "cohort.csv"]) == 0
    assert main(["init", "cohort.csv", "--positive", "abnormal"]) == 0
    assert main(["analyze", "study.yml"]) == 0
    tests = pd.read_csv("results/estimates.csv").query("analysis == 'accuracy'")["test"]
    assert tests.nunique() == 8


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("analyze absent.yml", "absent.yml"),
        ("analyze study.yml --out cohort.csv", "cohort.csv"),
        ("init cohort.csv", "never overwrites"),
        ("predict study.yml cohort.csv --out cohort.csv", "would overwrite"),
        ("predict study.yml cohort.csv --out mine.csv", "would overwrite"),
        ("predict study.yml cohort.csv --out _site/calls.csv", "Quarto publishes"),
        ("predict study.yml cohort.csv --out calls.xlsx", "CSV file"),
        ("predict study.yml cohort.csv --out .", "CSV file"),
        ("simulate --patients 50 --out cohort.csv", "would overwrite"),
        ("simulate --patients 999999999 --out big.csv", "at most"),
    ],
)
def test_a_mistake_gets_status_2_and_loses_nothing(folder, capsys, arguments, cause):
    (folder / "_quarto.yml").write_text("project: {type: website}")
    (folder / "mine.csv").write_text("row,id,call,visit\n2,A,ill,1\n")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert main(arguments.split()) == 2
    assert cause in capsys.readouterr().err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_data_named_like_a_result_file_stay_where_they_are(folder, capsys):
    data = (folder / "cohort.csv").rename("predictions.csv").read_bytes()
    study = folder / "study.yml"
    study.write_text(study.read_text().replace("cohort.csv", "predictions.csv"))
    assert main(["analyze", "study.yml", "--out", "."]) == 2
    assert "The study reads predictions.csv" in capsys.readouterr().err
    assert (folder / "predictions.csv").read_bytes() == data


@pytest.mark.parametrize("out", [".", "paper"])
def test_init_keeps_the_data_out_of_git(folder, out):
    (folder / "study.yml").unlink()
    (folder / "cohort.csv").rename("my [2024] cohort.csv")
    (folder / ".gitignore").write_text("mine")
    (folder / "mine").touch()
    subprocess.run(["git", "init", "--quiet"], check=True)
    assert main(["init", "my [2024] cohort.csv", "--out", out]) == 0
    listing = ["git", "ls-files", "--others", "--exclude-standard"]
    seen = subprocess.run(listing, capture_output=True, text=True, check=True).stdout.splitlines()
    project = {".gitignore", "_quarto.yml", "report.qmd", "study.yml", "supplement.qmd"}
    assert set(map(os.path.basename, seen)) == project


def test_redirected_output_can_hold_any_letter(tmp_path):
    command = [
        sys.executable,
        "-m",
        "vestibstats",
        "simulate",
        "--patients",
        "50",
        "--out",
        "Δ.csv",
    ]
    windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    run = subprocess.run(command, cwd=tmp_path, env=windows, capture_output=True, check=True)
    assert "Δ.csv" in run.stdout.decode()


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_terminated_run_leaves_no_process_and_no_draft(tmp_path):
    program("quarto")
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    command = [sys.executable, "-m", "vestibstats", "report", write_study(tmp_path)]
    variables = os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen(command, cwd=tmp_path, env=variables, start_new_session=True) as run:
        while not list(scratch.glob("vestibstats-*/figures")):
            assert run.poll() is None
            time.sleep(0.02)
        run.terminate()
    assert run.returncode == 128 + signal.SIGTERM
    assert not list(tmp_path.rglob("predictions.csv"))
    for _ in range(100):
        if not processes_of_session(run.pid):
            break
        time.sleep(0.1)
    assert not processes_of_session(run.pid)


def processes_of_session(leader):
    found = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):  # it has just ended
            state, _parent, _group, session, *_ = path.read_text().rpartition(")")[2].split()
            if int(session) == leader and state != "Z":
                found.append(path.parent.name)
    return found


def test_size_prints_a_sentence_for_a_protocol(capsys):
    arguments = "size sensitivity 0.9 --prevalence 0.2 --half-width 0.05"
    assert main(arguments.split()) == 0
    assert "patients are needed to estimate a sensitivity of 0.9" in capsys.readouterr().out
    assert main(arguments.replace("0.9", "90").split()) == 2


def test_a_missing_quarto_is_reported_before_the_work(folder, capsys, monkeypatch):
    monkeypatch.setenv("PATH", str(folder))
    assert main(["report", "study.yml"]) == 2
    printed = capsys.readouterr()
    assert "quarto.org" in printed.err
    assert not printed.out
