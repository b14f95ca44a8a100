"""Find the note that a table belongs to, and the tables that may hold a topic."""

from collections import defaultdict
from collections.abc import Iterator

from finnote_pipeline.model.section import Section
from finnote_pipeline.model.table import Context
from finnote_pipeline.topics.definitions import Topic
from finnote_pipeline.topics.labels import says, whole_name
from finnote_pipeline.topics.strips import is_money

NEAR_CAPTION_LINES = 3
_NAMES = ("topics.notes", "topics.concepts.balance_sheet", "topics.concepts.income_statement")


class Notes:
    """A report's sections that hold money, by the standard name of their note."""

    def __init__(self, sections: list[Section]) -> None:
        self.by_name: dict[str, list[Section]] = defaultdict(list)
        self._names: dict[str, str | None] = {}
        for section in sections:
            context = section.table.context
            name = context.statement or self._name(context)
            for fact in (*section.facts.values(), *section.listed):
                fact.topic = name
            if name and not context.statement and any(map(is_money, section.facts.values())):
                self.by_name[name].append(section)

    def _name(self, context: Context) -> str | None:
        """By the note's title or, failing that, by a heading above it."""
        for title in filter(None, (context.note, *reversed(context.headings))):
            if title not in self._names:
                self._names[title] = next(filter(None, (whole_name(names, title) for names in _NAMES)), None)
            if self._names[title]:
                return self._names[title]
        return None

    def sections(self, names: tuple[str, ...]) -> list[Section]:
        """In the order of the names, then of the pages."""
        return [section for name in names for section in self.by_name.get(name, ())]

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
    lines = [line for line in context.caption if not says("topics.caption_furniture", line)]
    own = [line for line in lines[-NEAR_CAPTION_LINES:] if not line.endswith(("。", "."))] or list(
        context.inherited[-1:]
    )
    if section.table.source == "prose":
        own = [fact.evidence for fact in list(section.facts.values())[:1]]
    headers = dict.fromkeys(label for column in section.columns for label in column.path)
    return [*context.headings[-1:], *own, *section.corner, *headers]
