import shutil
import sys

import pytest

from hexflow.home.config import save_settings
from hexflow.home.folder import Home
from hexflow.models.downloads import models_folder
from tests.fakes.service_programs import ServicePrograms
from tests.harness import Household
from tests.releases import Releases


@pytest.fixture
def programs(tmp_path):
    if sys.platform != "linux":
        pytest.skip("The stand-ins for the service programs need Linux.")
    stand_ins = ServicePrograms(tmp_path / "a user", models_folder())
    yield stand_ins
    stand_ins.close()


@pytest.fixture
def home(tmp_path, llm, programs):
    """Its settings are in its file, since a service gets none from variables."""
    household = Household(tmp_path / 'her 100% "höme" & $co', llm.url)
    household.env = {"HEXFLOW_HOME": str(household.path)} | programs.env
    save_settings(Home.at(household.path).config, {"llm.base_url": llm.url, "api.port": 0})
    return household


@pytest.fixture
def releases(tmp_path, home):
    if not (shutil.which("uv") and shutil.which("git")):
        pytest.skip("It needs uv and git.")
    return Releases(tmp_path, home)
