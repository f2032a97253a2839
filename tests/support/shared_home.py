"""One relay and one paired terminal inbox for all of a module's tests."""

import pytest

from tests.support.home import paired_home


@pytest.fixture(scope="module")
def shared_home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    with paired_home(env={"HOME": str(folder)}) as running:
        yield folder, running.phone


@pytest.fixture
def phone(shared_home, monkeypatch):
    monkeypatch.setenv("HOME", str(shared_home[0]))
    monkeypatch.chdir(shared_home[0])
    return shared_home[1]
