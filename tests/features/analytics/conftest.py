import pytest

from hexflow.features.analytics.archive import export


@pytest.fixture
async def lived(hex):
    """A little of everything: a job that changes, a recall, and talk without consent."""
    await hex.restart(owner={"timezone": "Asia/Tokyo"})
    await hex.hear("I work at the bakery.", user="Ann", on="2026-03-02T23:30")
    await hex.hear("=HYPERLINK(1) is my cat's name", user="Ann", on="2026-03-02T23:50")
    await hex.hear("I work at the library now.", user="Ann", on="2026-06-15T10:00", origin="import")
    await hex.hear("I love this song, it is wonderful!", user="Bob", room="cave", on="2026-06-16")
    await hex.ask("Where do I work?", user="Ann")
    await hex.ask("My password is marmalade", user="Eve", keep=False)
    return hex


@pytest.fixture
def write(hex, tmp_path):
    return lambda **options: export(hex.engine.store, tmp_path / "out", home="ours", **options)
