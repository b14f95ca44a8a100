"""Find the tables that sentences, footnotes and cells hide."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from finnote_pipeline.language.calendar import FiscalCalendar
from finnote_pipeline.model.document import Document
from finnote_pipeline.model.profile import Profile
from finnote_pipeline.model.table import Table
from finnote_pipeline.prose.bilingual import mark_duplicates
from finnote_pipeline.prose.cells import find_cell_passages
from finnote_pipeline.prose.footnotes import Footnotes
from finnote_pipeline.prose.omitted_scales import OmittedScales
from finnote_pipeline.prose.paragraphs import find_paragraphs
from finnote_pipeline.prose.sentences import Sentence, read_sentences
from finnote_pipeline.prose.tabulate import tabulate
from finnote_pipeline.prose.times import TimeReader


def find_hidden_tables(document: Document, tables: list[Table], profile: Profile) -> list[Table]:
    """One table for each sentence that states an amount."""
    if (calendar := FiscalCalendar.of(profile)) is None:
        return []  # such a report is blocked, and its sentences cannot be dated
    time_reader = TimeReader(calendar)
    hidden: list[Table] = []
    counts: Counter[int] = Counter()
    sentences = list(find_sentences(document, tables, time_reader))
    omitted = OmittedScales(sentences, tables, profile)
    for sentence in sentences:
        page = sentence.page
        table_id = f"{document.report_id}-p{page}-h{counts[page] + 1}"
        if table := tabulate(sentence, table_id, time_reader, profile, omitted):
            counts[page] += 1
            hidden.append(table)
    mark_duplicates(hidden)
    return hidden


def find_sentences(document: Document, tables: list[Table], time_reader: TimeReader) -> Iterator[Sentence]:
    has_notes = any(section.in_accounts and section.note and not section.statement for section in document.sections)
    footnotes = Footnotes(tables, time_reader.calendar)
    for passage in chain(find_paragraphs(document), find_cell_passages(document, tables, time_reader.calendar)):
        footnotes.link(passage)
        yield from read_sentences(passage, time_reader, in_notes=passage.context.in_accounts or not has_notes)
