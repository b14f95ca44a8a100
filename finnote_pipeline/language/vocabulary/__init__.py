"""What the product knows of accounting language, loaded from TOML files.

Every file under this folder, and under the user's own (FINNOTE_VOCABULARY), is merged into one tree:
tables merge and lists extend. Words are regular expressions over `fold`ed text.
"""

import hashlib
import re
import tomllib
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeVar, cast

import opencc

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.language.vocabulary.keys import known_keys, refuse_unknown_keys
from finnote_pipeline.user_files import toml_files

Reader = TypeVar("Reader", bound=Callable[..., Any])

_remembering: list[Any] = []

CJK = re.compile("[\u3400-\u9fff]")
_SPACE_BESIDE_CJK = re.compile(r"(?<=[\u3000-\u9fff]) | (?=[\u3000-\u9fff])")
_QUOTED = re.compile(r"\{(currency_code|currency_word)\}")  # lists that many words share
_SPELLINGS = {
    **dict.fromkeys("’‘`´", "'"),
    **dict.fromkeys("–—−‐‑―─", "-"),
    **dict.fromkeys("\u00ad¹²³⁰⁴⁵⁶⁷⁸⁹", ""),  # footnote marks must not become digits
    **dict.fromkeys("╱∕", "/"),
    "帐": "账",
}

# Words that users' files may have under keys which are now one key under `totals`, and the form that they take there.
_FORMER_KEYS = {
    "tables.of_which": ("of_which", "{}"),
    "tables.bullet": ("bullet", "{}"),
    "tables.sign_prefix": ("add", "{}"),
    "tables.subtotal": ("named_total", ".*(?:{}).*"),
    "tables.closes_a_group": ("peer_subtotal", "{}"),
    "tables.group_label": ("group_heading", "{}"),
    "tables.never_a_parent": ("never_a_parent", "{}"),
    "topics.maybe_total": ("result", ".*(?:{}).*"),
    "topics.of_which": ("of_which", "{}"),
    "topics.bare_of_which": ("of_which", "{}"),
    "topics.deduction": ("less", "{}"),
}


class _Folding(dict[int, str]):
    """A translation table that works each character out once."""

    def __missing__(self, code: int) -> str:
        text = _SPELLINGS.get(chr(code), unicodedata.normalize("NFKC", chr(code)).lower())
        if CJK.match(text):
            text = _to_simplified().convert(text)
        self[code] = _SPELLINGS.get(text, text)
        return self[code]


@cache
def _to_simplified() -> Any:
    return opencc.OpenCC("t2s")


class _FoldingInPlace(dict[int, str]):
    def __missing__(self, code: int) -> str:
        self[code] = (_FOLDING[code] or " ")[0]
        return self[code]


_FOLDING, _FOLDING_IN_PLACE = _Folding(), _FoldingInPlace()


@lru_cache(maxsize=1 << 16)
def fold(text: str) -> str:
    """Text as the vocabulary spells it: lower case, half width, Simplified, and no spaces beside Chinese."""
    if text.isascii():  # as most figures are
        return " ".join(text.lower().replace("`", "'").split())
    folded = " ".join(text.translate(_FOLDING).split())
    return _SPACE_BESIDE_CJK.sub("", folded) if " " in folded else folded


def fold_in_place(text: str) -> str:
    """Like `fold`, but each character stays at its index."""
    return text.translate(_FOLDING_IN_PLACE)


@cache
def _tree() -> dict[str, Any]:
    tree: dict[str, Any] = {}
    for path in sorted(Path(__file__).parent.rglob("*.toml")):
        _merge(tree, tomllib.loads(path.read_text(encoding="utf-8")))
    own = toml_files("FINNOTE_VOCABULARY")
    known = known_keys(tree, _FORMER_KEYS) if own else {}
    for path in own:
        try:
            text = path.read_text(encoding="utf-8-sig")
            refuse_unknown_keys(added := tomllib.loads(text), known, text)
            _merge(tree, added)
        except (ValueError, TypeError) as error:
            raise FinnoteError(f"{path}: not a valid vocabulary file: {error}") from error
    for former, (key, form) in _FORMER_KEYS.items():
        section, name = former.split(".")
        tree["totals"][key] += [form.format(word) for word in tree[section].get(name, ())]
    return tree


def _merge(into: dict[str, Any], other: dict[str, Any]) -> None:
    for key, value in other.items():
        if key in into and type(into[key]) is not type(value):
            raise TypeError(f"'{key}' must be a {type(into[key]).__name__}, as in the other files")
        if isinstance(value, dict):
            _merge(into.setdefault(key, {}), value)
        elif isinstance(value, list):
            into.setdefault(key, []).extend(value)
        else:
            into[key] = value


def entry(path: str) -> Any:
    """The merged value at a dotted path."""
    node: Any = _tree()
    for key in path.split("."):
        node = node[key]
    return node


def compile_words(path: str, *alternatives: str) -> re.Pattern[str]:
    pattern = "|".join(f"(?:{word})" for word in alternatives) or "(?!)"
    try:
        return re.compile(_QUOTED.sub(lambda name: f"(?:{words(f'units.{name[1]}').pattern})", pattern))
    except re.error as error:
        raise FinnoteError(f"vocabulary entry '{path}' is not a valid regular expression: {error}") from error


@cache
def words(path: str) -> re.Pattern[str]:
    """One pattern for all languages' words at a dotted path."""
    return compile_words(path, *entry(path))


@cache
def each_word(path: str) -> list[re.Pattern[str]]:
    """A pattern for each word at a dotted path, for words whose groups are read."""
    return [compile_words(path, word) for word in entry(path)]


@cache
def named_words(path: str) -> dict[str, re.Pattern[str]]:
    """A pattern for each key of the table at a dotted path."""
    return {name: compile_words(f"{path}.{name}", *alternatives) for name, alternatives in entry(path).items()}


def remembered(reader: Reader) -> Reader:
    """Keep what a function makes of a text until the vocabulary is reloaded. Reports repeat their labels."""
    _remembering.append(lru_cache(maxsize=1 << 15)(reader))
    return cast(Reader, _remembering[-1])


def sections() -> list[str]:
    return list(_tree())


def reload() -> None:
    """Read the files again at the next use."""
    for cached in (_tree, words, each_word, named_words, *_remembering):
        cached.cache_clear()


def fingerprint(*sections: str) -> str:
    """A digest of some top-level sections, for the version of a stage that reads them."""
    return hashlib.sha256(repr([_tree().get(section) for section in sections]).encode()).hexdigest()[:16]
