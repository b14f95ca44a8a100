"""Run the Great Expectations suites on data frames, and say which rows failed."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import great_expectations as gx
import pandas as pd
from great_expectations.core import ExpectationSuiteValidationResult, ExpectationValidationResult
from great_expectations.data_context.types.base import ProgressBarsConfig
from great_expectations.expectations.expectation_configuration import ExpectationConfiguration

from finnote_pipeline.errors import FinnoteError

_RESULT_FORMAT = {"result_format": "COMPLETE", "return_unexpected_index_query": False, "partial_unexpected_count": 200}


@dataclass(frozen=True)
class FailedExpectation:
    expectation: str
    rows: list[int] | None  # None where the expectation is about the frame as a whole
    is_warning: bool


@dataclass
class Suites:
    """The suite files by name, and the results of running them."""

    files: dict[str, Path]
    results: dict[str, ExpectationSuiteValidationResult] = field(default_factory=dict)

    @cached_property
    def _loaded(self) -> dict[str, gx.ExpectationSuite]:
        _batch_definition()  # a suite needs the context
        return {name: _load(path) for name, path in self.files.items()}

    def run(self, name: str, frame: pd.DataFrame) -> list[FailedExpectation]:
        """Validate a frame whose index counts from 0 and whose `where` column names each row for the Data Docs."""
        path = self.files[name]
        batch = _batch_definition().get_batch({"dataframe": frame.assign(row=frame.index)})
        result_format = _RESULT_FORMAT | {"unexpected_index_column_names": ["row", "where"]}
        result = batch.validate(self._loaded[name], result_format=result_format)
        self.results[name] = result
        return [_failure(path, outcome) for outcome in result.results if not outcome.success]


@cache
def _batch_definition() -> Any:
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    asset = context.data_sources.add_pandas("finnote").add_dataframe_asset("report")
    return asset.add_batch_definition_whole_dataframe("report")


def _load(path: Path) -> gx.ExpectationSuite:
    """Each entry is built here, since a suite that builds its own drops those that it cannot."""
    place = str(path)
    try:
        suite = json.loads(path.read_bytes())
        expectations = []
        for number, entry in enumerate(suite.pop("expectations"), 1):
            place = f"{path}, expectation {number}"
            expectations.append(ExpectationConfiguration(**entry).to_domain_obj())
        place = str(path)
        return gx.ExpectationSuite(expectations=expectations, **suite)
    except Exception as error:  # Great Expectations has no one class for a suite that it cannot build
        cause = f"it lacks {error}" if isinstance(error, KeyError) else " ".join(str(error).split())
        raise FinnoteError(f"{place}: not a valid expectation suite: {cause}") from error


def _failure(path: Path, outcome: ExpectationValidationResult) -> FailedExpectation:
    config = outcome.expectation_config
    assert config is not None
    name = config.description or f"{config.type} on {config.kwargs.get('column', 'the table')}"
    for message in _exceptions(outcome.exception_info or {}):
        raise FinnoteError(f"{path}: cannot evaluate '{name}': {message}")
    unexpected = outcome.result.get("unexpected_index_list")
    rows = [int(entry["row"]) for entry in unexpected] if unexpected else None
    return FailedExpectation(name, rows, is_warning=config.severity.value != "critical")


def _exceptions(info: dict[str, Any]) -> Iterator[str]:
    for entry in (info, *info.values()):
        if hasattr(entry, "get") and entry.get("raised_exception"):
            yield str(entry.get("exception_message"))
