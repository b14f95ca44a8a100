"""The warehouse's SQL, shipped as finnote_pipeline.sql."""

from pathlib import Path

FOLDER = Path(__file__).parent


def read(name: str) -> str:
    return (FOLDER / name).read_text(encoding="utf-8")
