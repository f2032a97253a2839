import pytest

from tests.support.rooms import open_office


@pytest.fixture
async def office():
    return await open_office()


@pytest.fixture
async def nova(office):
    return await office.join("nova")


@pytest.fixture
async def tora(office):
    return await office.join("tora")
