"""An ONNX model, on a GPU where onnxruntime can use one."""

from contextlib import redirect_stdout, suppress
from functools import cache
from pathlib import Path
from typing import Any

CUDA = "CUDAExecutionProvider"


@cache
def open_session(
    model: Path, may_use_gpu: bool, version: str = "", as_written: bool = False
) -> Any:
    """It has no threads of its own: callers run a batch on each core, and a fork can use it.

    A process opens each `version` of a file once. `as_written` is for a graph that is already
    fused by hand, which onnxruntime's own fusions would slow by a fifth.
    """
    import onnxruntime

    # For a program that loaded onnxruntime before us, and so before ORT_DISABLE_TELEMETRY was set.
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    if as_written:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.enable_mem_pattern = False
    if may_use_gpu and CUDA in onnxruntime.get_available_providers():
        # The build may be there without a device. Its own fallback would print to standard output.
        with suppress(Exception):
            if hasattr(onnxruntime, "preload_dlls"):
                with redirect_stdout(None):
                    onnxruntime.preload_dlls()  # The CUDA libraries that torch brings.
            providers = [(CUDA, {"use_tf32": 0})]
            return onnxruntime.InferenceSession(str(model), options, providers, enable_fallback=0)
    return onnxruntime.InferenceSession(str(model), options, ["CPUExecutionProvider"])
