"""Statement lines with their concepts: from the issuers' own tags, and from the vocabulary and the sums."""

import tomllib
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from finnote_pipeline.language.vocabulary import entry
from finnote_pipeline.meaning.labels.bags import Bag
from finnote_pipeline.model.profile import Profile
from finnote_pipeline.model.section import Section
from finnote_pipeline.topics.labels import OTHER
from finnote_pipeline.topics.statements import STATEMENTS, named_lines
from finnote_pipeline.topics.statements.printed import StatementLine
from finnote_pipeline.topics.statements.proposals import is_unknown, label_bag, line_features, place
from finnote_pipeline.training.labels.tags import Tags

KNOWN = 1.0
UNTAGGED = 0.3  # a line that nothing names may still have a concept
ELEMENT = 0.3  # a tag's own name, as a further wording of the label


class ConceptExample(NamedTuple):
    bags: tuple[Bag, ...]
    concept: str
    weight: float
    place: str


class TaggedStatement(NamedTuple):
    statement: str
    lines: list[StatementLine]
    elements: dict[StatementLine, str]  # each tagged line's, in words

    def by_tags(self) -> dict[StatementLine, str]:
        """Several lines of one element are its members, such as products and services, and none is the whole."""
        counts = Counter(self.elements.values())
        return {
            line: _concepts(self.statement).get(element.replace(" ", ""), OTHER) if counts[element] == 1 else OTHER
            for line, element in self.elements.items()
        }


@cache
def _concepts(statement: str) -> dict[str, str]:
    table = tomllib.loads(Path(__file__).with_name("tags.toml").read_text(encoding="utf-8"))[statement]
    return {element: concept for concept, elements in table.items() for element in elements}


def tagged_statements(profile: Profile, sections: list[Section], tags: Tags) -> Iterator[TaggedStatement]:
    """Of the report's own period, since the comparatives repeat its labels."""
    for statement in STATEMENTS:
        for _, period, lines in named_lines(statement, profile, sections):
            elements = {
                line: tag.concept
                for line in lines
                if line.fact
                for tag in tags.get(line.fact.page, ())
                if tag.concept and line.fact.box.overlaps(tag.box)
            }
            if period.end == profile.period_end:
                yield TaggedStatement(statement, lines, elements)


def statement_examples(tagged: TaggedStatement) -> Iterator[ConceptExample]:
    """The vocabulary's concept comes before the tag's, as the definitions are ours."""
    statement, by_tags = tagged.statement, tagged.by_tags()
    figures = [line for line in tagged.lines if line.fact]
    for at, line in enumerate(figures):
        concept = line.name or line.share_of or (by_tags.get(line, OTHER) if is_unknown(statement, line) else "")
        if not concept or concept in entry("topics.only_in_context") or not (line.totals or line.addends):
            continue
        if concept == OTHER and line not in by_tags and line.addends and all(each.name for each, _ in line.addends):
            continue  # a total of named lines most likely has a name too
        weight = KNOWN if concept != OTHER or line in by_tags else UNTAGGED
        example = ConceptExample(line_features(statement, figures, at), concept, weight, place(statement, line))
        yield example
        if by_tags.get(line) == concept != OTHER:
            yield example._replace(bags=(label_bag(tagged.elements[line]), *example.bags[1:]), weight=ELEMENT)
