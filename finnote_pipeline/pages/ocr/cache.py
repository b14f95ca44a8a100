"""OCR results on disk, under a digest of the pixels that were read and of the models that read them."""

import hashlib
import uuid
from pathlib import Path
from typing import TypeVar

import msgspec

from finnote_pipeline.language import vocabulary
from finnote_pipeline.pages.ocr.picture import Picture
from finnote_pipeline.pages.ocr.recognizer import models_digest

VERSION = 18  # raise it when the same pixels would be read differently

Stored = TypeVar("Stored")


def entry_for(folder: Path | None, picture: Picture, *settings: object) -> Path | None:
    if folder is None:
        return None
    digest = hashlib.sha256(
        msgspec.msgpack.encode(
            [VERSION, models_digest(), vocabulary.fingerprint("ocr"), picture.pixels.shape, picture.frame, settings]
        )
    )
    digest.update(picture.pixels.data)
    return folder / f"{digest.hexdigest()}.msgpack"


def load(entry: Path | None, kind: type[Stored]) -> Stored | None:
    try:
        return msgspec.msgpack.decode(entry.read_bytes(), type=kind) if entry else None
    except (FileNotFoundError, msgspec.DecodeError):
        return None


def save(entry: Path | None, result: object) -> None:
    if entry:
        entry.parent.mkdir(parents=True, exist_ok=True)
        draft = entry.with_suffix(f".{uuid.uuid4().hex}")
        draft.write_bytes(msgspec.msgpack.encode(result))
        draft.replace(entry)
