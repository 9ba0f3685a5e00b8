import pytest

from radiomics_core.reading.demo import clinical_demo
from radiomics_core.workspace.runner import Runner
from radiomics_core.workspace.store import Store
from radiomics_core.workspace.workspace import Workspace


@pytest.fixture
def space():
    return Workspace(Store(), "first")


@pytest.fixture
def other_space(space):
    return Workspace(space.store, "second")


@pytest.fixture(scope="session")
def cohort():
    return clinical_demo()


@pytest.fixture
def runner():
    runner = Runner(workers=2)
    yield runner
    runner.stop()
