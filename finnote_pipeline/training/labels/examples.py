"""Labelled numbers for the model of labels: from the issuers' own tags, and from tables that label themselves."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from random import Random
from typing import NamedTuple

from finnote_pipeline.errors import FinnoteError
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
from finnote_pipeline.model.unit import Kind, Unit

UNKNOWN = -1
TAGGED = 1.0
SELF_LABELLED, BY_WORD_LISTS = 0.5, 0.15  # weights beside a tag's. The lists anchor what issuers never tag.
NAMED = 0.3
_LENT = ("neighbours", "all_labels", "clues")
_PLAIN = ("balance_sheet", "income_statement")
_NOTHING_PRINTED = tuple(f"{PRINTED}{clue}" for clue in ("frame:None:False:False", "stated:None", None))


class Tag(NamedTuple):
    x: float
    y: float
    is_flow: bool | None  # issuers tag the periods of rates and share counts as they please
    kind: Kind
    concept: str  # in words


class LabelExample(NamedTuple):
    bags: tuple[tuple[int, ...], ...]  # one for each field
    flow: int  # 1, 0 or UNKNOWN
    kind: int  # an index into KINDS, or UNKNOWN
    weight: float
    by_words: tuple[int, int]  # the word lists' answers, for comparison


Tags = dict[int, list[Tag]]  # by page


def read_tags(paths: Iterable[Path]) -> dict[str, Tags]:
    """By report. Each line is an object with report, page, x, y, unit, period_type and perhaps concept."""
    tags: dict[str, Tags] = defaultdict(lambda: defaultdict(list))
    for path in paths:
        for number, line in enumerate(path.read_bytes().splitlines(), 1):
            try:
                if line.strip() and (row := json.loads(line)).get("kind", "table") == "table":
                    kind = Unit.from_code(row["unit"]).kind
                    is_flow = row["period_type"] == "duration" if kind == "money" else None
                    concept = " ".join(re.findall("[A-Z][a-z]+", row.get("concept", "")))
                    tags[row["report"]][int(row["page"])].append(
                        Tag(float(row["x"]), float(row["y"]), is_flow, kind, concept)
                    )
            except (ValueError, KeyError, TypeError, AttributeError) as error:
                raise FinnoteError(f"{path}, line {number}: not a tagged number ({error!r})") from error
    return tags


class _Recorder(FactReader):
    """Reads a report by the word lists alone, and keeps what the model would have been asked."""

    def __init__(self, profile: Profile, tables: list[Table]) -> None:
        self.asked: list[tuple[Section, Numbers, SectionPeriods, SectionUnits]] = []
        super().__init__(profile, tables, LabelModel(Path()))

    def _predict(
        self, section: Section, numbers: Numbers, periods: SectionPeriods, units: SectionUnits
    ) -> LabelPredictions | None:
        if self.model and numbers:
            self.asked.append((section, numbers, periods, units))
        return None


def report_examples(profile: Profile, tables: list[Table], tags: Tags) -> list[LabelExample]:
    asked = _Recorder(profile, [table for table in tables if table.source == "table"]).asked
    examples = [example for each in asked for example in _section_examples(*each, tags)]
    named = list(_named_examples([section for section, *_ in asked], tags))
    return list(dict.fromkeys(chain(examples, named, _among_strangers(named, examples))))


def _among_strangers(named: list[LabelExample], examples: list[LabelExample]) -> Iterator[LabelExample]:
    """A named line between rows of the other nature, as in a segment's figures. Else it would follow its neighbours."""
    blind = [example for example in examples if example.weight == SELF_LABELLED]
    hosts = [[example for example in blind if example.flow != flow] for flow in (0, 1)]
    choose = Random(0).choice
    for example in named:
        if example.bags[0] and hosts[example.flow]:
            pairs = zip(FIELDS, example.bags, choose(hosts[example.flow]).bags, strict=True)
            yield example._replace(bags=tuple(lent if field in _LENT else own for field, own, lent in pairs))


def _named_examples(sections: list[Section], tags: Tags) -> Iterator[LabelExample]:
    """A statement's line, or a tag's concept, names a balance or a flow wherever in a table those words stand."""
    lines = (
        fact for section in sections if section.table.context.statement in _PLAIN for fact in section.facts.values()
    )
    named = {
        (fact.row_path[-1], fact.period_type == "duration") for fact in lines if fact.row_path and fact.unit.is_money
    }
    named |= {(tag.concept, tag.is_flow) for page in tags.values() for tag in page if tag.is_flow is not None}
    for name, is_flow in sorted(named):
        for field in ("label", "heading", "outer_headings", "caption", "titles"):
            bag = bag_of(field, name)
            yield LabelExample(
                tuple(bag * (each == field) for each in FIELDS), int(is_flow), UNKNOWN, NAMED, (UNKNOWN, UNKNOWN)
            )


def _section_examples(
    section: Section, numbers: Numbers, periods: SectionPeriods, units: SectionUnits, tags: Tags
) -> Iterator[LabelExample]:
    clues = read_clues(section, numbers, periods, units)
    hidden = {key: _hide_print(each) for key, each in clues.items()}
    balances = {row.index for row in section.rows if row.edge}
    for key, whole, blind in zip(numbers, _bags(section, numbers, clues), _bags(section, numbers, hidden), strict=True):
        fact, claim = section.facts[key], units.kind_by_words(*key, numbers[key])
        by_words = int(fact.period_type == "duration"), KINDS.index(claim.kind)
        tag = next((tag for tag in tags.get(fact.page, ()) if fact.box.contains(tag.x, tag.y)), None)
        if tag:
            yield LabelExample(
                whole, UNKNOWN if tag.is_flow is None else int(tag.is_flow), KINDS.index(tag.kind), TAGGED, by_words
            )
        elif not claim.is_printed and (claim.kind != "money" or not tags):
            yield LabelExample(whole, UNKNOWN, by_words[1], BY_WORD_LISTS, by_words)
        is_movement = bool(balances) and min(balances) <= key[0] <= max(balances)
        is_shown = is_movement or periods.printed_nature(*key) == ("flow" if by_words[0] else "stock")
        if tag and tag.is_flow is not None:
            yield LabelExample(blind, int(tag.is_flow), UNKNOWN, SELF_LABELLED, by_words)
        elif is_shown and not tag and claim.kind == "money":
            yield LabelExample(blind, by_words[0], UNKNOWN, SELF_LABELLED, by_words)


def _hide_print(clues: Clues) -> Clues:
    return (*(clue for clue in clues if not clue.startswith(PRINTED)), *_NOTHING_PRINTED)


def _bags(section: Section, numbers: Numbers, clues: dict[tuple[int, int], Clues]) -> list[tuple[tuple[int, ...], ...]]:
    features = Features(section, numbers, clues)
    bags = list(features.bags)
    return [tuple(bags[at] for at in members) for members in features.members]
