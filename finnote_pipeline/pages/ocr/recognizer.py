"""RapidOCR's text recognizers, run on one line of print at a time."""

import hashlib
import os
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.metadata import distribution
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[Any]  # rows of 8-bit pixels, or a mask of them

LINE_HEIGHT = 48  # pixels, as the model was trained
POSSIBLE = 0.002  # the lowest score of a character that is kept as an alternative
PROVIDERS = ("CUDAExecutionProvider", "DmlExecutionProvider", "CPUExecutionProvider")

_LOOKALIKES = str.maketrans("₤−‐‑", "£---")


class Model(NamedTuple):
    package: str
    file: str


# Neither package is imported, so nothing can be downloaded: the files come in their wheels.
MAIN_MODEL = Model("rapidocr", "rapidocr/models/PP-OCRv6_rec_small.onnx")
# It lacks £, € and much of Traditional Chinese, but its mistakes in digits are its own.
SECOND_MODEL = Model("rapidocr-onnxruntime", "rapidocr_onnxruntime/models/ch_PP-OCRv4_rec_infer.onnx")


class Guess(NamedTuple):
    """One character as the recognizer read it."""

    character: str
    centre: float  # in pixels from the left
    score: float
    rivals: str = ""  # what else it thought possible, likeliest first


@dataclass(frozen=True)
class Recognition:
    guesses: list[Guess]

    @cached_property
    def text(self) -> str:
        return "".join(guess.character for guess in self.guesses)

    @cached_property
    def score(self) -> float:
        return sum(guess.score for guess in self.guesses) / len(self.guesses) if self.guesses else 0.0


def model_path(model: Model) -> Path:
    return Path(str(distribution(model.package).locate_file(model.file)))


@cache
def models_digest() -> str:
    """It changes when either model does."""
    digest = hashlib.sha256()
    for model in (MAIN_MODEL, SECOND_MODEL):
        with model_path(model).open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()


@cache
def _session(model: Model) -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # whole pages spread over the cores better than one line does
    options.enable_mem_pattern = False  # every line has another width
    options.add_session_config_entry("session.set_denormal_as_zero", "1")
    options.log_severity_level = 3
    installed = onnxruntime.get_available_providers()
    return onnxruntime.InferenceSession(
        model_path(model), options, providers=[name for name in PROVIDERS if name in installed]
    )


@cache
def alphabet(model: Model = MAIN_MODEL) -> list[str]:
    """What each of the model's classes stands for. The first is the blank between characters."""
    characters = _session(model).get_modelmeta().custom_metadata_map["character"].rstrip("\n").split("\n")
    return ["", *map(_plain, characters), " "]


def _plain(character: str) -> str:
    """Ink does not tell ５ from 5, ￡ from £ or − from -, and a superscript is known by its place."""
    plain = unicodedata.normalize("NFKC", character).translate(_LOOKALIKES)
    is_variant = len(plain) == 1 and (plain.isascii() and plain.isalnum() or plain in "£¥$%-")
    return (
        plain
        if is_variant and not unicodedata.name(character, "").startswith(("CIRCLED", "FULLWIDTH HYPHEN"))
        else character
    )


def recognize(line: Pixels, model: Model = MAIN_MODEL) -> Recognition:
    """Read a grey line of print that is LINE_HEIGHT pixels high."""
    scaled = line.astype(np.float32) / 127.5 - 1
    (steps,) = _session(model).run(None, {"x": np.repeat(scaled[None, None], 3, axis=1)})[0]
    best = steps.argmax(axis=1)
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    runs = [(start, stop) for start, stop in zip(starts, [*starts[1:], len(best)], strict=True) if best[start]]
    step_width = line.shape[1] / len(best)
    return Recognition(
        [_guess(steps[start:stop], float(start + stop) / 2 * step_width, alphabet(model)) for start, stop in runs]
    )


def _guess(steps: Pixels, centre: float, characters: list[str]) -> Guess:
    scores = steps[steps.max(axis=1).argmax()]
    possible = np.flatnonzero(scores > POSSIBLE)
    totals: dict[str, float] = defaultdict(float)
    for index in possible.tolist() or [scores.argmax()]:
        totals[characters[index]] += float(scores[index])
    best = characters[scores.argmax()]
    rivals = sorted(totals.keys() - {best}, key=lambda rival: (-totals[rival], rival))
    return Guess(best, centre, totals[best], "".join(rivals))
