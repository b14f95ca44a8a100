"""Evidence that a company has none of something. Without it, a topic that is missing was merely not found."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from finnote_pipeline.model.document import Document, Line
from finnote_pipeline.model.item import Item
from finnote_pipeline.model.profile import Profile
from finnote_pipeline.topics.definitions import Topic, topics
from finnote_pipeline.topics.labels import says
from finnote_pipeline.topics.tie_outs import Figures

MAX_ANSWER = 12  # characters
MAX_UNLABELLED = 0.25  # of a statement's lines: its subtotals may have no label


def nil_by_statement(topic: Topic, figures: Figures) -> Iterator[Item]:
    """The whole statement was read, and no line of it in any period is the topic's, or has words that might be."""
    statements = [
        each for each in figures.breakdowns.get(topic.line_of, {}).values() if each.when.scope == "consolidated"
    ]
    end, mainland = figures.profile.period_end, figures.profile.market == "cn"
    own = {line.name for each in statements if each.when.end == end for line in each.lines}
    if figures.is_bank:  # its statements fold most lines into "other"
        return
    if not {"total_assets", "total_equity"} <= own and not {"revenue", "net_profit"} <= own:
        return
    lines = [line for each in statements if topic.flow or each.when.end == end for line in each.lines]
    if sum(not line.label for line in lines) > MAX_UNLABELLED * len(lines):
        return
    names, cue = {*topic.notes, *(tie.to for tie in topic.ties)}, topic.entry("statement_line")
    if any(line.name in names for line in lines) or (cue and says(cue, *(line.label for line in lines))):
        return
    if cue or (mainland and figures.profile.language == "zh"):  # whose labels are prescribed
        yield Item(topic.name, "consolidated", None, end, "nil", None)


def nil_by_words(document: Document, profile: Profile) -> list[Item]:
    """A topic's title with 不适用 under it, in a stretch of text that prints no table and no amount."""
    cues = {topic.name: cue for topic in topics() if (cue := topic.entry("nil"))}
    blocks = (block for page in document.pages for block in page.blocks)
    found = set()
    for section, own in groupby(blocks, lambda block: block.section):
        stretch = list(own)
        lines = [block.text for block in stretch if isinstance(block, Line)]
        if len(lines) < len(stretch) or document.sections[section].scope != "consolidated":
            continue
        titles = [title for title, answer in pairwise(lines) if len(answer) < MAX_ANSWER and says("topics.nil", answer)]
        if titles and not says("topics.amount_in_words", *lines):
            found |= {name for name, cue in cues.items() if says(cue, *titles)}
    return [Item(name, "consolidated", None, profile.period_end, "nil", None) for name in sorted(found)]
