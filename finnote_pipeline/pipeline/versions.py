"""Each stage's version, worked out from what the stage reads, so that nobody has to remember to raise one.

A stage reads the modules that it imports, the data files beside them, the vocabulary sections that they name,
and the libraries in `_LIBRARIES`. Sources are searched as text: importing them would be slow.
"""

import ast
import hashlib
import os
import re
from collections.abc import Iterable
from functools import cache
from importlib import metadata
from pathlib import Path

import finnote_pipeline.expectations as expectations
import finnote_pipeline.sql as sql
from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.language import vocabulary
from finnote_pipeline.storage.home import is_system_file

PACKAGE = Path(__file__).parents[1]
SUITES = ("sums", "facts", "report")

_ENGINE_FUNCTIONS = {
    "parsed_pages": "parse",
    "table_regions": "find_regions",
    "structured_tables": "structure_tables",
    "report_profile": "read_profile",
    "hidden_tables": "find_hidden_tables",
    "normalized_facts": "normalize",
}
_LIBRARIES = ("pymupdf", "pdfplumber", "rapidocr_onnxruntime", "opencc")
_IMPORT = re.compile(
    r"^ *(?:from finnote_pipeline([\w.]*) import (\([^)]*\)|.*)|import finnote_pipeline([\w.]*))", re.M
)
_SECTION = re.compile(r"""["'](\w+)\.|(?:entry|words)\(\s*["'](\w+)["']""")  # "units.scale", or entry("units")
_NOT_DATA = {".py", ".pyc", ".md", ".typed"}


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def suite_files(user_folder: Path) -> dict[str, Path]:
    """The shipped suites, but for those that the user has replaced."""
    files = {suite: expectations.FOLDER / f"{suite}.json" for suite in SUITES}
    for path in sorted(user_folder.glob("[!.]*")):
        if is_system_file(path.name):
            continue
        if path.suffix.lower() != ".json" or files.get(path.stem.lower(), path).parent == user_folder:
            raise FinnoteError(f"{path} would never be run: the suites are one each of {'.json, '.join(SUITES)}.json")
        files[path.stem.lower()] = path
    return files


def stage_versions(user_suites: Path) -> dict[str, str]:
    """The version of each stage, of the gate (totals) and of the record (published_facts)."""
    versions = {stage: _version(_stage_source(function)) for stage, function in _ENGINE_FUNCTIONS.items()}
    gate = digest(
        _version("from finnote_pipeline.gate import applying, data_docs, judge"),
        _version("from finnote_pipeline.pipeline import copies, correcting"),
    )
    versions["totals"] = digest(gate, _files_digest(suite_files(user_suites).values()))
    record = _version("from finnote_pipeline.storage.warehouse import record")
    versions["published_facts"] = digest(record, _files_digest(sorted((sql.FOLDER / "migrations").glob("*.sql"))))
    return versions


def forget() -> None:
    """Let a long-lived process that runs no stage see files that have changed."""
    vocabulary.reload()
    for cached in (_code, _stage_source, _source):
        cached.cache_clear()


def _version(source: str) -> str:
    code, names, reads_templates = _code(source)
    sections = vocabulary.fingerprint(*sorted(names.intersection(vocabulary.sections())))
    folder = os.environ.get("FINNOTE_TEMPLATES") if reads_templates else None
    templates = sorted(path for path in Path(folder).rglob("*") if path.is_file()) if folder else []
    return digest(code, sections, _files_digest(templates))


@cache
def _code(source: str) -> tuple[str, frozenset[str], bool]:
    """A digest of all the code that a source reaches, the sections that it names, and whether it reads templates."""
    modules = sorted(_imported_modules(source))
    text = "\n".join([source, *map(_source, modules)])
    folders = {module.parent for module in modules} - {PACKAGE, PACKAGE / "language" / "vocabulary"}
    data = sorted(path for folder in folders for path in _data_files(folder))
    libraries = [metadata.version(name) for name in _LIBRARIES if re.search(rf"(?:import|from) {name}\b", text)]
    return digest(text, _files_digest(data), libraries), sections_named(text), "FINNOTE_TEMPLATES" in text


def sections_named(source: str) -> frozenset[str]:
    return frozenset(dotted or whole for dotted, whole in _SECTION.findall(source))


def _data_files(folder: Path) -> Iterable[Path]:
    for path in folder.iterdir():
        if path.name.startswith((".", "__")) or path.suffix in _NOT_DATA:
            continue
        if path.is_file():
            yield path
        elif not (path / "__init__.py").exists():
            yield from _data_files(path)


def _imported_modules(source: str) -> set[Path]:
    found: set[Path] = set()
    waiting = [source]
    while waiting:
        for origin, names, plain in _IMPORT.findall(waiting.pop()):
            base = PACKAGE.joinpath(*(origin or plain).split(".")[1:])
            for target in (base, *(base / name for name in re.findall(r"\w+", names))):
                for module in (target.with_suffix(".py"), target / "__init__.py"):
                    if module not in found and _source(module):
                        found.add(module)
                        waiting.append(_source(module))
    return found


@cache
def _source(module: Path) -> str:
    return module.read_text(encoding="utf-8") if module.is_file() else ""


@cache
def _stage_source(function: str) -> str:
    """One function of stages.py, with the definitions and imports of that file that it uses."""
    definitions: dict[str, ast.stmt] = {}
    for node in ast.parse(_source(PACKAGE / "pipeline" / "stages.py")).body:
        if isinstance(node, ast.ImportFrom):
            definitions |= {a.asname or a.name: ast.ImportFrom(node.module, [a], node.level) for a in node.names}
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            definitions[node.name] = node
        elif isinstance(node, ast.Assign):
            definitions |= {ast.unparse(target): node for target in node.targets}
    used = [function]
    for name in used:
        mentioned = (node.id for node in ast.walk(definitions[name]) if isinstance(node, ast.Name))
        used += [other for other in dict.fromkeys(mentioned) if other in definitions and other not in used]
    return "\n".join(ast.unparse(definitions[name]) for name in used)


def _files_digest(paths: Iterable[Path]) -> str:
    return digest([(path.name, hashlib.sha256(path.read_bytes()).hexdigest()) for path in paths])
