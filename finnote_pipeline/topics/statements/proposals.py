"""The trained model of concepts. It names lines that the vocabulary does not know, where the sums confirm it."""

import json
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from finnote_pipeline.language.vocabulary import CJK, entry
from finnote_pipeline.meaning.labels.bags import INPUTS, Bag, hash_token, to_arrays, to_bag
from finnote_pipeline.meaning.labels.features import english_bag
from finnote_pipeline.networks import load_network
from finnote_pipeline.topics.breakdown import amount
from finnote_pipeline.topics.labels import OTHER, bare
from finnote_pipeline.topics.statements.printed import StatementLine, concept
from finnote_pipeline.topics.statements.signs import can_be_signed

WEIGHTS = Path(__file__).with_name("concepts.onnx")
FIELDS = ("label", "heading", "above", "below", "clues")
OUTPUTS = ["concept"]
PLACES = "places"  # the key, in the file's metadata, of each concept's places; the concepts are in the output's order
SURE = 0.95  # at 0.9, a lender's "finance receivables" would be trade receivables

Places = dict[str, list[str]]


class Proposal(NamedTuple):
    line: StatementLine
    concept: str
    chance: float


def name_by_model(statement: str, lines: list[StatementLine], weights: Path = WEIGHTS) -> list[Proposal]:
    """A missing concept goes to the one line that is proposed for it, if that stands in one of its places."""
    taken = {name for line in lines if line.fact for name in (line.name, line.share_of, *line.also)}
    taken |= {part for name in taken for part in entry("topics.combined").get(name, ())}
    taken |= {OTHER, *entry("topics.never_proposed")}
    gathered = entry(f"topics.gathered.{statement}")
    proposals = [each for each in _proposals(statement, lines, weights) if each.concept not in taken]
    accepted = []
    for proposal in reversed(proposals):  # a total is named before the lines that it places
        line, name, chance = proposal
        has_rival = any(other.concept == name and other.line is not line for other in proposals)
        is_confirmed = place(statement, line) in _places(weights)[name] and can_be_signed(statement, line, name)
        if chance >= SURE and is_confirmed and not has_rival:
            line.name, line.share_of = ("", name) if name in gathered else (name, "")
            accepted.append(proposal)
    return accepted


def _proposals(statement: str, lines: list[StatementLine], weights: Path) -> Iterator[Proposal]:
    figures = [line for line in lines if line.fact]
    asked = [at for at, line in enumerate(figures) if is_unknown(statement, line) and (line.totals or line.addends)]
    if asked:
        inputs = to_arrays(line_features(statement, figures, at) for at in asked)
        [chances] = load_network(weights).run(OUTPUTS, dict(zip(INPUTS, inputs, strict=True)))
        concepts = list(_places(weights))
        for at, own in zip(asked, chances, strict=True):
            yield Proposal(figures[at], concepts[own.argmax()], float(own.max()))


def is_unknown(statement: str, line: StatementLine) -> bool:
    """A line whose words the vocabulary knows, and whose place refused the concept, stays as it is."""
    return not (line.name or line.share_of or line.also or concept(statement, line.meaning))


@cache
def _places(weights: Path) -> Places:
    places: Places = json.loads(load_network(weights).get_modelmeta().custom_metadata_map[PLACES])
    return places


def place(statement: str, line: StatementLine) -> str:
    """What the sums say of a line: its section, whether it is a total, and the named total that it goes into."""
    total = line
    while total.totals and not (total := total.totals[0][0]).name:
        pass
    section = line.addends[-1][0].section if line.addends else line.section
    return f"{statement} {section} {'total' if line.addends else 'item'} {total.name if total is not line else ''}"


def line_features(statement: str, lines: list[StatementLine], at: int) -> tuple[Bag, ...]:
    """One bag for each of FIELDS. None of them depends on the line's own name."""
    line = lines[at]
    clues = [*place(statement, line).split(), f"negative:{amount(line.terms) < 0}"]
    clues += (f"addend:{addend.name}" for addend, _ in line.addends)
    above, below = (
        to_bag(word for other in near for word in (hash_token(f"name:{other.name}"), *label_bag(other.meaning)))
        for near in (lines[max(at - 1, 0) : at], lines[at + 1 : at + 2])
    )
    return (
        label_bag(line.meaning),
        label_bag(line.heading),
        above,
        below,
        to_bag(hash_token(f"clue:{c}") for c in clues),
    )


@lru_cache(maxsize=1 << 12)
def label_bag(label: str) -> Bag:
    """English as the model of labels reads it, and Chinese by its characters and their pairs."""
    text = bare(label)
    characters = CJK.findall(text)
    pairs = map("".join, zip(("^", *characters), (*characters, "$"), strict=True)) if characters else ()
    return to_bag((*english_bag(text), *map(hash_token, (*pairs, *characters))))
