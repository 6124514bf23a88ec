"""The `discord` fixture checks every request. This shows that the check can fail."""

import pytest

from tests.fakes.discord_server import Request
from tests.fakes.discord_specification import SPECIFICATION, violations

pytestmark = pytest.mark.skipif(not SPECIFICATION.exists(), reason="needs ../shared/data")


@pytest.mark.parametrize(
    ("request_", "problem"),
    [
        (Request("PUT", "/channels/1/messages", None), "no such route"),
        (Request("GET", "/channels/general/messages", None), "channel_id may not be general"),
        (Request("GET", "/channels/1/messages", None, {"limit": "101"}), "limit may not be 101"),
        (Request("GET", "/channels/1/messages", None, {"since": "1"}), "since is no parameter"),
        (Request("POST", "/channels/1/messages", None), "the body is missing"),
        (Request("POST", "/channels/1/messages", {"nonce": "n" * 26}), "$.nonce"),
    ],
)
def test_a_request_that_discord_would_refuse_is_found(request_, problem):
    (found,) = violations(request_)

    assert problem in found
