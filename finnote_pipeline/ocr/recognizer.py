"""RapidOCR's text recognizer, run on one line of print at a time."""

import os
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution
from typing import Any

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[Any]  # rows of 8-bit pixels, or a mask of them

MODEL = "rapidocr_onnxruntime/models/ch_PP-OCRv4_rec_infer.onnx"
LINE_HEIGHT = 48  # pixels, as the model was trained
PROVIDERS = ("CUDAExecutionProvider", "DmlExecutionProvider", "CPUExecutionProvider")


@dataclass(frozen=True)
class Reading:
    text: str
    centres: list[float]  # of each character, in pixels from the line's left edge
    scores: list[float]

    @property
    def score(self) -> float:
        return sum(self.scores) / len(self.scores) if self.scores else 0.0


@cache
def _session() -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # whole pages spread over the cores better than one line does
    options.enable_mem_pattern = False  # every line has another width
    options.log_severity_level = 3
    installed = onnxruntime.get_available_providers()
    model = str(distribution("rapidocr-onnxruntime").locate_file(MODEL))
    return onnxruntime.InferenceSession(model, options, providers=[name for name in PROVIDERS if name in installed])


@cache
def alphabet() -> list[str]:
    """What each of the model's classes stands for. The first is the blank between characters."""
    return ["", *_session().get_modelmeta().custom_metadata_map["character"].splitlines(), " "]


def recognize(line: Pixels) -> Reading:
    """Read a grey line of print that is LINE_HEIGHT pixels high."""
    scaled = line.astype(np.float32) / 127.5 - 1
    (steps,) = _session().run(None, {"x": np.repeat(scaled[None, None], 3, axis=1)})[0]
    best = steps.argmax(axis=1)
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    runs = [(start, stop) for start, stop in zip(starts, [*starts[1:], len(best)], strict=True) if best[start]]
    step_width = line.shape[1] / len(best)
    return Reading(
        "".join(alphabet()[best[start]] for start, _ in runs),
        [float(start + stop) / 2 * step_width for start, stop in runs],
        [float(steps[start:stop, best[start]].max()) for start, stop in runs],
    )
