"""Each stage's version, worked out from what the stage reads, so that nobody has to remember to raise one.

A stage reads the modules that it imports, their packages, the data files beside them, the vocabulary sections
that they name, and the libraries in `_LIBRARIES`. Sources are searched as text: importing is slow.
"""

import ast
import hashlib
import re
from collections.abc import Iterable
from functools import cache
from importlib import metadata
from pathlib import Path

import finnote_pipeline.expectations as expectations
import finnote_pipeline.sql as sql
from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.language import vocabulary
from finnote_pipeline.user_files import is_system_file, toml_files

PACKAGE = Path(__file__).parents[1]
SUITES = ("sums", "facts", "report")

_ENGINE_FUNCTIONS = {
    "parsed_pages": "parse",
    "table_regions": "find_regions",
    "structured_tables": "structure_tables",
    "report_profile": "profile_with_cover",
    "hidden_tables": "find_hidden_tables",
    "normalized_facts": "normalize",
}
_VOCABULARY = PACKAGE / "language" / "vocabulary"
_MAPPED: dict[tuple[str, ...], Path] = {("sql",): sql.FOLDER, ("expectations",): expectations.FOLDER}
_LIBRARIES = ("pymupdf", "pdfplumber", "rapidocr", "rapidocr_onnxruntime", "opencc")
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
    versions = {stage: _version(stage) for stage in _ENGINE_FUNCTIONS}
    versions["totals"] = digest(_version("totals"), _files_digest(suite_files(user_suites).values()))
    migrations = sorted((sql.FOLDER / "migrations").glob("*.sql"))
    versions["published_facts"] = digest(_version("published_facts"), _files_digest(migrations))
    return versions


def stage_files(stage: str) -> list[Path]:
    """The modules that a stage can reach, and the data files beside them."""
    modules = sorted(_imported_modules(_entry_source(stage)))
    folders = {module.parent for module in modules} - {PACKAGE, _VOCABULARY, *_MAPPED.values()}
    return modules + sorted(path for folder in folders for path in _data_files(folder))


def forget() -> None:
    """Let a long-lived process that runs no stage see files that have changed."""
    vocabulary.reload()
    for cached in (_code, _definitions, _imports_of, _module, _source):
        cached.cache_clear()


def _version(stage: str) -> str:
    code, names, reads_templates = _code(stage)
    sections = vocabulary.fingerprint(*sorted(names.intersection(vocabulary.sections())))
    return digest(code, sections, _files_digest(toml_files("FINNOTE_TEMPLATES") if reads_templates else []))


@cache
def _code(stage: str) -> tuple[str, frozenset[str], bool]:
    """A digest of all that a stage reaches, the sections that it names, and whether it reads templates."""
    files = stage_files(stage)
    text = "\n".join([_entry_source(stage), *(_source(path) for path in files if path.suffix == ".py")])
    data = _files_digest(path for path in files if path.suffix != ".py")
    named = [name for name in _LIBRARIES if any(lead + name in text for lead in ("import ", "from ", '"'))]
    libraries = [_library_version(name) for name in named]
    code = hashlib.sha256(text.encode()).hexdigest()
    readers = [path for path in files if path.suffix == ".py" and path.parent != _VOCABULARY]  # its loader names many
    sections = sections_named(_entry_source(stage)).union(*(sections_named(_source(path)) for path in readers))
    return digest(code, data, libraries), sections, "FINNOTE_TEMPLATES" in text


@cache
def _library_version(name: str) -> str:
    return metadata.version(name)


@cache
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
    waiting = list(_imports_of(source))
    while waiting:
        if (module := waiting.pop()) not in found:
            found.add(module)
            waiting += _imports_of(_source(module))
    return found


@cache
def _imports_of(source: str) -> list[Path]:
    """The modules that a source imports, inside functions too, and the packages above them, which are run first."""
    names: set[tuple[str, ...]] = set()
    for origin, imported, plain in _IMPORT.findall(source):
        parts = tuple((origin or plain).split(".")[1:])
        names.update(parts[:length] for length in range(len(parts) + 1))
        names.update((*parts, name) for name in re.findall(r"\b[a-z_]\w*", imported))
    return [module for parts in names if (module := _module(parts))]


@cache
def _module(parts: tuple[str, ...]) -> Path | None:
    base = _MAPPED.get(parts) or PACKAGE.joinpath(*parts)
    return next((path for path in (base / "__init__.py", base.with_suffix(".py")) if path.is_file()), None)


@cache
def _source(module: Path) -> str:
    return module.read_text(encoding="utf-8")


def _entry_source(stage: str) -> str:
    """The functions that call a stage, and its entry in stages.py, with the names that they use."""
    if stage == "published_facts":
        return _used_source("report.py", ["commit"])
    if stage == "totals":
        return _used_source("making.py", [stage]) + _used_source("report.py", ["reviewed", "decisions"])
    return _used_source("making.py", [stage]) + _used_source("stages.py", [_ENGINE_FUNCTIONS[stage]])


def _used_source(file: str, names: list[str]) -> str:
    definitions, used = _definitions(file), list(names)
    for name in used:
        mentioned = (node.id for node in ast.walk(definitions[name]) if isinstance(node, ast.Name))
        used += [other for other in dict.fromkeys(mentioned) if other in definitions and other not in used]
    return "".join(f"{ast.unparse(definitions[name])}\n" for name in used)


@cache
def _definitions(file: str) -> dict[str, ast.stmt]:
    definitions: dict[str, ast.stmt] = {}
    for node in ast.parse(_source(PACKAGE / "pipeline" / file)).body:
        if isinstance(node, ast.ImportFrom):
            definitions |= {a.asname or a.name: ast.ImportFrom(node.module, [a], node.level) for a in node.names}
        elif isinstance(node, ast.Import):
            definitions |= {a.asname or a.name.partition(".")[0]: node for a in node.names}
        elif isinstance(node, ast.ClassDef) and node.name == "StoredReport":
            definitions |= {each.name: each for each in node.body if isinstance(each, ast.FunctionDef)}
        elif isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name != "_engine":  # which imports every stage
            definitions[node.name] = node
        elif isinstance(node, ast.Assign):
            definitions |= {ast.unparse(target): node for target in node.targets}
    return definitions


def _files_digest(paths: Iterable[Path]) -> str:
    return digest([(path.name, hashlib.sha256(path.read_bytes()).hexdigest()) for path in paths])
