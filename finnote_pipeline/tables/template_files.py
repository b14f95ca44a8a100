"""The layouts that a user has pinned, read from the TOML files in the folder FINNOTE_TEMPLATES names."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.user_files import toml_files

ROLES = ("label", "value", "ignore")
WRAPPINGS = ("above", "below", "none")


class TemplateColumn(Struct, forbid_unknown_fields=True):
    role: str
    header: str | list[str] = ""  # a list is the lines of one header, from the top
    over: str = ""  # a header above it, which neighbouring columns may share

    def __post_init__(self) -> None:
        self.role = _one_of("role", self.role, ROLES)

    @property
    def header_lines(self) -> list[str]:
        lines = self.header.splitlines() if isinstance(self.header, str) else self.header
        return [line for line in lines if line.strip()]


class Template(Struct, forbid_unknown_fields=True):
    columns: Annotated[list[TemplateColumn], Meta(min_length=2)]
    wrapped_labels: str = "above"  # where a long label's other lines stand, relative to its numbers
    last_row: str = ""

    def __post_init__(self) -> None:
        self.wrapped_labels = _one_of("wrapped_labels", self.wrapped_labels, WRAPPINGS)
        if self.columns[0].role != "label" or not any(column.role == "value" for column in self.columns):
            raise ValueError("the first column must be a label, and at least one must be a value")
        if not all(column.header_lines for column in self.columns[1:]):
            raise ValueError("every column but the first needs a header")


def _one_of(key: str, word: str, choices: tuple[str, ...]) -> str:
    if word.strip().lower() not in choices:
        raise ValueError(f"{key} is '{word}', but must be one of {', '.join(choices)}")
    return word.strip().lower()


def pinned_templates() -> list[Template]:
    files = toml_files("FINNOTE_TEMPLATES")
    # A longer signature goes first, or a shorter one could match a part of it.
    return sorted((_load(path, path.stat().st_mtime_ns) for path in files), key=lambda found: -len(found.columns))


@cache
def _load(path: Path, modified: int) -> Template:
    """`modified` is there for the cache, so that a long-lived worker sees an edit."""
    try:
        return msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8-sig")), Template)
    except UnicodeDecodeError as error:
        raise FinnoteError(f"{path}: not a valid template: save it as UTF-8") from error
    except (OSError, tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise FinnoteError(f"{path}: not a valid template: {error}") from error
