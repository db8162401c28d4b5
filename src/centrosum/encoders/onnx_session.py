"""An ONNX model on this process's own cores."""

import os
from pathlib import Path
from typing import Any


def open_session(model: Path) -> Any:
    import onnxruntime

    # For a program that loaded onnxruntime before us, and so before ORT_DISABLE_TELEMETRY was set.
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = _threads()
    options.log_severity_level = 3
    # Idle threads would otherwise keep a core from NumPy and the tokenizer.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])


def _threads() -> int:
    """The cores that this process may use; onnxruntime would count the whole machine's."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    if asked.isdigit():
        return int(asked)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 0
