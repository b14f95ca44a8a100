"""Train the model of concepts, and measure what it adds to the vocabulary for issuers that it has not seen."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.meaning.facts import FactReader
from finnote_pipeline.model.section import Section
from finnote_pipeline.pipeline.tables_to_facts import read_table
from finnote_pipeline.topics.labels import OTHER
from finnote_pipeline.topics.statements.proposals import is_unknown, name_by_model
from finnote_pipeline.training.concepts.examples import (
    ConceptExample,
    TaggedStatement,
    statement_examples,
    tagged_statements,
)
from finnote_pipeline.training.concepts.network import export, fit
from finnote_pipeline.training.labels.tags import Tags
from finnote_pipeline.training.sources import Report

PASSES = 20


def train(reports: Iterable[Report], tags: dict[str, Tags], out: Path, seed: int, say: Callable[[str], None]) -> None:
    """The measure is of a model that some issuers were kept from. The one that is written learns from all."""
    seen: dict[str, list[ConceptExample]] = defaultdict(list)
    unseen: dict[str, list[ConceptExample]] = defaultdict(list)
    held_out: list[TaggedStatement] = []
    for report in reports:
        statements = list(
            tagged_statements(report.extraction.profile, _statements(report), tags.get(report.path.stem, {}))
        )
        examples = [example for statement in statements for example in statement_examples(statement)]
        say(f"{report.path.name}: {len(examples)} examples{', held out' * report.is_held_out}")
        (unseen if report.is_held_out else seen)[report.issuer] += examples
        held_out += statements * report.is_held_out
    if not any(seen.values()):
        raise FinnoteError("no report to train on has a primary statement whose sums hold")
    with TemporaryDirectory() as folder:
        export(fit(list(seen.values()), PASSES, seed), weights := Path(folder, "held_out.onnx"))
        say(measure(held_out, weights))
    export(fit([*seen.values(), *unseen.values()], PASSES, seed), out)


def _statements(report: Report) -> list[Section]:
    tables = [table for table in report.extraction.tables if table.source == "table"]
    reader = FactReader(report.extraction.profile, tables)
    return [section for table in tables if table.context.statement for section in read_table(table, reader).sections]


def measure(statements: list[TaggedStatement], weights: Path) -> str:
    lacking = right = wrong = untagged = 0
    for each in statements:
        by_tags, named = each.by_tags(), {OTHER, *(name for line in each.lines for name in (line.name, line.share_of))}
        lacking += sum(concept not in named and is_unknown(each.statement, line) for line, concept in by_tags.items())
        for line, concept, _ in name_by_model(each.statement, each.lines, weights):
            right += by_tags.get(line) == concept
            wrong += by_tags.get(line, concept) != concept
            untagged += line not in by_tags
    return (
        f"Held-out issuers tag {lacking} concepts that the vocabulary misses. "
        f"The model names {right} lines as they are tagged, {wrong} otherwise, and {untagged} that have no tag."
    )
