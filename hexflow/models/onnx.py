"""onnxruntime, set up to be quiet."""

import os
from pathlib import Path
from typing import Any


def forbid_telemetry() -> None:
    """onnxruntime reports to Microsoft unless this is called before anything imports it."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def open_session(model: Path, *, most_threads: int = 1) -> Any:
    """No thread spins between calls."""
    forbid_telemetry()
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = min(most_threads, os.cpu_count() or 1)
    options.inter_op_num_threads = 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])
