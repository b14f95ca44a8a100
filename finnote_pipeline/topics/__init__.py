"""Map a report's facts to standard topics, and tie its notes to its statements."""

from finnote_pipeline.model.document import Identity
from finnote_pipeline.model.fact import Check
from finnote_pipeline.model.item import Item
from finnote_pipeline.model.section import Section


def standardize(identity: Identity, sections: list[Section], sums: list[Check]) -> tuple[list[Item], list[Check]]:
    """The standard items and the tie-outs, given the sums inside the tables. Also sets each fact's topic."""
    for section in sections:
        for fact in section.facts.values():
            fact.topic = section.table.context.statement
    return [], []
