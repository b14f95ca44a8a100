"""Labelled numbers for the model of labels: from tags, and from tables that label themselves."""

import tomllib
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path
from random import Random
from typing import NamedTuple

from finnote_pipeline.meaning.facts import FactReader
from finnote_pipeline.meaning.labels import KINDS, LabelModel, LabelPredictions
from finnote_pipeline.meaning.labels.clues import PRINTED, read_clues
from finnote_pipeline.meaning.labels.features import FIELDS, Clues, Features, bag_of
from finnote_pipeline.meaning.periods.cells import SectionPeriods
from finnote_pipeline.meaning.repeats import Numbers
from finnote_pipeline.meaning.units.cells import SectionUnits
from finnote_pipeline.model.profile import Profile
from finnote_pipeline.model.section import Section
from finnote_pipeline.model.table import Table
from finnote_pipeline.training.labels.tags import UNKNOWN, Tags, Truth

TAGGED = 1.0
SELF_LABELLED, BY_WORD_LISTS = 0.5, 0.15  # weights beside a tag's. The lists stand in if there are no tags at all.
NAMED = 0.3
HOSTS = 2  # tables of its own kind in which a phrase is shown
MOST_UNTAGGED = 600  # of each sort, from one report; a bank prints tens of thousands of balances
_LENT = ("neighbours", "all_labels", "all_headings", "clues", "usage", "figures")
_PLAIN = ("balance_sheet", "income_statement")
_NOTHING_PRINTED = tuple(f"{PRINTED}{clue}" for clue in ("frame:None:False:False", "stated:None", None))


class LabelExample(NamedTuple):
    bags: tuple[tuple[int, ...], ...]  # one for each field
    answer: Truth
    weight: float
    by_words: Truth = Truth()  # for comparison


_Asked = tuple[Section, Numbers, SectionPeriods, SectionUnits, dict[tuple[int, int], Clues]]


class _Recorder(FactReader):
    """Reads a report by the word lists alone, and keeps what the model would have been asked."""

    def __init__(self, profile: Profile, tables: list[Table]) -> None:
        self.asked: list[_Asked] = []
        super().__init__(profile, tables, LabelModel(Path()))

    def _predict(
        self, section: Section, numbers: Numbers, periods: SectionPeriods, units: SectionUnits
    ) -> LabelPredictions | None:
        if self.model and numbers:
            self.asked.append(
                (section, numbers, periods, units, read_clues(section, numbers, periods, units, self.usage))
            )
        return None


def report_examples(profile: Profile, tables: list[Table], tags: Tags, by_lists: bool) -> list[LabelExample]:
    """`by_lists` lets the word lists' answers stand in for tags."""
    asked = _Recorder(profile, [table for table in tables if table.source == "table"]).asked
    examples = [example for each in asked for example in _section_examples(each, tags, by_lists)]
    named = list(_named_examples([section for section, *_ in asked], tags))
    tagged = [example for example in examples if example.weight == TAGGED]
    untagged = [example for example in examples if example.weight != TAGGED]
    return [*dict.fromkeys(tagged), *_some(untagged), *_some(named), *_some(_among_strangers(named, examples))]


def _some(examples: Iterable[LabelExample]) -> list[LabelExample]:
    distinct = list(dict.fromkeys(examples))
    return Random(0).sample(distinct, min(len(distinct), MOST_UNTAGGED))


def phrase_examples(examples: list[LabelExample], seed: int) -> Iterator[LabelExample]:
    """Each phrase as a label and as a heading: alone, and in tables of its own answer and of others."""
    choose = Random(seed).choice
    hosts = [example for example in examples if example.weight == TAGGED] or examples
    phrases = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text(encoding="utf-8"))
    for kind, natures in phrases.items():
        for nature, text in natures.items():
            answer = Truth(int(nature == "flow"), KINDS.index(kind))
            alike = [host for host in hosts if host.answer == answer] or hosts
            for bag, field in product(map(bag_of, text.split(",")), ("label", "heading", "caption")):
                yield LabelExample(tuple(bag * (each == field) for each in FIELDS), answer, SELF_LABELLED)
                for host in (*(choose(alike) for _ in range(HOSTS)), choose(hosts)) if field != "caption" else ():
                    lent = _LENT if host.answer == answer else _LENT[:3]
                    pairs = zip(FIELDS, host.bags, strict=True)
                    bags = tuple(bag if each == field else theirs * (each in lent) for each, theirs in pairs)
                    yield LabelExample(bags, answer, SELF_LABELLED)


def _among_strangers(named: list[LabelExample], examples: list[LabelExample]) -> Iterator[LabelExample]:
    """A named line between rows of the other nature, as in a segment's figures. Else it would follow its neighbours."""
    blind = [example for example in examples if example.weight == SELF_LABELLED]
    hosts = [[example for example in blind if example.answer.flow != flow] for flow in (0, 1)]
    choose = Random(0).choice
    for example in named:
        if example.bags[0] and hosts[example.answer.flow]:
            pairs = zip(FIELDS, example.bags, choose(hosts[example.answer.flow]).bags, strict=True)
            yield example._replace(
                bags=tuple(lent if field in (*_LENT, "titles") else own for field, own, lent in pairs)
            )


def _named_examples(sections: list[Section], tags: Tags) -> Iterator[LabelExample]:
    """A statement's line, or a tag's concept, names a balance or a flow wherever in a table those words stand."""
    lines = (
        fact for section in sections if section.table.context.statement in _PLAIN for fact in section.facts.values()
    )
    named = {
        (fact.row_path[-1], fact.period_type == "duration") for fact in lines if fact.row_path and fact.unit.is_money
    }
    named |= {
        (tag.concept, tag.answer.flow == 1)
        for page in tags.values()
        for tag in page
        if tag.concept and tag.answer.flow != UNKNOWN
    }
    for name, is_flow in sorted(named):
        for field in ("label", "heading", "caption", "titles"):
            yield LabelExample(tuple(bag_of(name) * (each == field) for each in FIELDS), Truth(int(is_flow)), NAMED)


def _section_examples(asked: _Asked, tags: Tags, by_lists: bool) -> Iterator[LabelExample]:
    section, numbers, periods, units, clues = asked
    hidden = {key: _hide_print(each) for key, each in clues.items()}
    balances = {row.index for row in section.rows if row.edge}
    for key, whole, blind in zip(numbers, _bags(section, numbers, clues), _bags(section, numbers, hidden), strict=True):
        fact, claim = section.facts[key], units.kind_by_words(*key, numbers[key])
        by_words = Truth(int(fact.period_type == "duration"), KINDS.index(claim.kind))
        tag = next((tag for tag in tags.get(fact.page, ()) if fact.box.overlaps(tag.box)), None)
        if tag:
            yield LabelExample(whole, tag.answer, TAGGED, by_words)
        elif by_lists and not claim.is_printed:
            yield LabelExample(whole, by_words._replace(flow=UNKNOWN), BY_WORD_LISTS, by_words)
        is_movement = bool(balances) and min(balances) <= key[0] <= max(balances)
        is_shown = is_movement or periods.printed_nature(*key) == ("flow" if by_words.flow else "stock")
        flow = tag.answer.flow if tag else by_words.flow if is_shown and claim.kind == "money" else UNKNOWN
        if flow != UNKNOWN:
            yield LabelExample(blind, Truth(flow), SELF_LABELLED, by_words)


def _hide_print(clues: Clues) -> Clues:
    said, usage = (tuple(clue for clue in part if not clue.startswith(PRINTED)) for part in (clues.said, clues.usage))
    return clues._replace(said=(*said, *_NOTHING_PRINTED), usage=usage)


def _bags(section: Section, numbers: Numbers, clues: dict[tuple[int, int], Clues]) -> list[tuple[tuple[int, ...], ...]]:
    features = Features(section, numbers, clues)
    bags = list(features.bags)
    return [tuple(bags[at] for at in members) for members in features.members]
