"""Starts a service, and makes sure that she came up."""

import time

from hexflow.errors import HexflowError
from hexflow.runtime.installation.service.interface import Service, wait_until
from hexflow.runtime.installation.stopping import is_serving

_LAUNCH_SECONDS = 3
_START_SECONDS = 60


def start_and_wait(service: Service) -> None:
    service.start()
    launched = time.monotonic() + _LAUNCH_SECONDS

    def is_decided() -> bool:
        return is_serving(service.home) or (
            time.monotonic() > launched and not service.is_running()
        )

    wait_until(is_decided, _START_SECONDS)
    if not is_serving(service.home):
        raise HexflowError(f"The service has not come up. The reason is in {service.output}.")
