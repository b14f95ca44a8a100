"""Find the note that a table belongs to, and the tables that may hold a topic."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest

from finnote_pipeline.model.section import Section
from finnote_pipeline.model.table import Context
from finnote_pipeline.topics.definitions import Topic
from finnote_pipeline.topics.labels import closest_name, says, whole_name
from finnote_pipeline.topics.strips import is_money

TITLE_LINES = 3
_NAMES = ("topics.notes", "topics.concepts.balance_sheet", "topics.concepts.income_statement")


class Notes:
    """A report's sections that hold money, by the standard name of their note."""

    def __init__(self, sections: list[Section]) -> None:
        self.by_name: dict[str, list[Section]] = defaultdict(list)
        self.all = sections
        self.in_accounts: list[Section] = []
        self._names: dict[str, str | None] = {}
        for section in sections:
            context = section.table.context
            name = context.statement or self._name(context)
            for fact in (*section.facts.values(), *section.listed):
                fact.topic = name
            if context.statement or not any(map(is_money, section.facts.values())):
                continue
            if context.in_accounts:
                self.in_accounts.append(section)
            for each in filter(None, dict.fromkeys((name, _stray_name(section)))):
                self.by_name[each].append(section)

    def _name(self, context: Context) -> str | None:
        """By the note's title or, failing that, by a heading above it."""
        for title in filter(None, (context.note, *reversed(context.headings))):
            if title not in self._names:
                self._names[title] = note_name(title)
            if self._names[title]:
                return self._names[title]
        return None

    def sections(self, names: tuple[str, ...]) -> list[Section]:
        """In the order of the names, then of the pages."""
        return list({id(section): section for name in names for section in self.by_name.get(name, ())}.values())

    def candidates(self, topic: Topic) -> Iterator[Section]:
        for section in self.sections(topic.notes):
            if (section.table.source == "table" or topic.reader == "debtors") and _fits(topic, section):
                yield section

    def hinting(self, topic: Topic) -> Iterator[Section]:
        """Tables and sentences that speak of the topic, though no reader may know their form."""
        if hint := topic.entry("hint"):
            for section in self.sections(topic.notes):
                if says(hint, *titles(section), *(row.label for row in section.rows if row.has_numbers)):
                    yield section


def note_name(title: str) -> str | None:
    return next(filter(None, (whole_name(names, title) for names in _NAMES)), None)


def _stray_name(section: Section) -> str | None:
    """Some tables say what they are wherever they stand, as they must where a note's number is misprinted."""
    own = (*section.table.context.headings[-1:], *section.table.context.caption[-1:], *section.corner)
    return closest_name("topics.stray_notes", own) if section.table.source == "table" else None


def _fits(topic: Topic, section: Section) -> bool:
    labels = [row.label for row in section.rows]
    if topic.reader == "ageing":  # its buckets may be the columns
        labels += [header for column in section.columns for header in column.path]
    texts = titles(section)
    if (start := topic.entry("start")) and says(start, *(row.label for row in section.rows if not row.has_numbers)):
        return True
    for kind, among in (("title", texts), ("line", labels)):
        wanted, unwanted = topic.entry(kind), topic.entry(f"not_{kind}")
        if (wanted and not says(wanted, *among)) or (unwanted and says(unwanted, *among)):
            return False
    return True


def titles(section: Section) -> list[str]:
    """What names a table: its nearest heading, the lines just above it, and its header."""
    context = section.table.context
    # A title with 不适用 under it has no table.
    answered = zip_longest(context.caption, context.caption[1:], fillvalue="")
    lines = [line for line, below in answered if not says("topics.nil", below)]
    lines = [line for line in lines if not says("topics.caption_furniture", line)]
    own = [line for line in lines[-TITLE_LINES:] if not line.endswith(("。", "."))] or list(context.inherited[-1:])
    if section.table.source == "prose":
        own = [fact.evidence for fact in list(section.facts.values())[:1]]
    headers = dict.fromkeys(label for column in section.columns for label in column.path)
    return [*context.headings[-1:], *own, *section.corner, *headers]
