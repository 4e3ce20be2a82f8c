import pytest

from tests.publish.samples import awkward_report
from vestibstats.render.bundle import write_bundle


@pytest.fixture(scope="session")
def awkward_bundle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundle")
    write_bundle(awkward_report(), folder)
    return folder
