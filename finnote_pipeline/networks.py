"""Load a shipped network."""

import os
from functools import cache
from pathlib import Path
from typing import Any

from finnote_pipeline.errors import FinnoteError


@cache
def load_network(weights: Path) -> Any:
    """An onnxruntime session on one thread: each worker has a core to itself."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    if not weights.is_file():
        raise FinnoteError(f"{weights}: the model is missing")
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return onnxruntime.InferenceSession(str(weights), options, providers=["CPUExecutionProvider"])
