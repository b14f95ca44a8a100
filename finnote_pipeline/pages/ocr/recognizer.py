"""RapidOCR's text recognizer, run on one line of print at a time."""

import os
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[Any]  # rows of 8-bit pixels, or a mask of them

MODEL = "rapidocr_onnxruntime/models/ch_PP-OCRv4_rec_infer.onnx"
LINE_HEIGHT = 48  # pixels, as the model was trained
POSSIBLE = 0.002
PROVIDERS = ("CUDAExecutionProvider", "DmlExecutionProvider", "CPUExecutionProvider")


class Guess(NamedTuple):
    """One character as the recognizer read it."""

    character: str
    centre: float  # in pixels from the left
    score: float
    rivals: str = ""  # what else it thought possible, likeliest first


@dataclass(frozen=True)
class Reading:
    guesses: list[Guess]

    @property
    def text(self) -> str:
        return "".join(guess.character for guess in self.guesses)

    @property
    def score(self) -> float:
        return sum(guess.score for guess in self.guesses) / len(self.guesses) if self.guesses else 0.0


@cache
def _session() -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # whole pages spread over the cores better than one line does
    options.enable_mem_pattern = False  # every line has another width
    options.add_session_config_entry("session.set_denormal_as_zero", "1")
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
    return Reading([_guess(steps[start:stop], float(start + stop) / 2 * step_width) for start, stop in runs])


def _guess(steps: Pixels, centre: float) -> Guess:
    scores = steps[steps.max(axis=1).argmax()]
    possible = np.flatnonzero(scores > POSSIBLE)
    best, *rivals = possible[np.argsort(-scores[possible])] if len(possible) else [scores.argmax()]
    return Guess(alphabet()[best], centre, float(scores[best]), "".join(alphabet()[rival] for rival in rivals))
