import os
import sys

import pytest

from hexflow.cli import desktop
from hexflow.errors import HexflowError


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux's Chromium refuses root")
def test_root_is_told_why_she_cannot_be_shown(monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    monkeypatch.delenv("QTWEBENGINE_DISABLE_SANDBOX", raising=False)
    monkeypatch.setenv("QTWEBENGINE_CHROMIUM_FLAGS", "--no-sandbox")
    desktop._refuse_root()

    monkeypatch.setenv("QTWEBENGINE_CHROMIUM_FLAGS", "")
    with pytest.raises(HexflowError, match="as root"):
        desktop._refuse_root()
