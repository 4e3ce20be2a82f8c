import pytest

from tests.publish.samples import awkward_report, write_study
from vestibstats import r
from vestibstats.publish import prepare as steps
from vestibstats.publish import sources
from vestibstats.publish.project import write_project
from vestibstats.render.bundle import write_bundle


@pytest.fixture(scope="session")
def awkward_bundle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundle")
    write_bundle(awkward_report(), folder)
    return folder


@pytest.fixture(scope="session")
def prepared_project(tmp_path_factory):
    """A project with its results computed, for tests to copy."""
    folder = tmp_path_factory.mktemp("prepared")
    write_study(folder)
    write_project(folder, "study.yml")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        steps.prepare()
    return folder


@pytest.fixture
def project(tmp_path, monkeypatch):
    folder = tmp_path / "études cliniques"
    write_study(folder)
    (folder / "venv/lib").mkdir(parents=True)
    (folder / "venv/pyvenv.cfg").touch()
    write_project(folder, "study.yml")
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def built(project, monkeypatch):
    """The names of the studies analysed so far, with the slow work itself left out."""
    names = []

    def build(source, folder, _earlier):
        names.append(source.path.name)
        for name in ("styles.docx", "estimates.csv", "predictions.csv", "resamples.csv"):
            (folder / name).write_text(f"{name} of {source.path.name}, run {len(names)}")
        return not r.available()

    package = project.with_name("package")
    package.mkdir()
    (package / "code.py").write_text("")
    monkeypatch.setattr(sources, "PACKAGE", package)
    monkeypatch.setattr(steps, "_build", build)
    monkeypatch.setattr(r, "available", lambda: False)
    return names
