"""The stages in order, with what each reads and gives."""

from typing import Any

from finnote_pipeline.gate.verdict import Verdict
from finnote_pipeline.model.document import Document
from finnote_pipeline.model.fact import Extraction
from finnote_pipeline.model.page import ParsedReport
from finnote_pipeline.model.profile import Profile
from finnote_pipeline.model.table import Table

INPUTS = {
    "parsed_pages": (),
    "table_regions": ("parsed_pages",),
    "structured_tables": ("table_regions",),
    "report_profile": ("table_regions", "structured_tables"),
    "hidden_tables": ("table_regions", "structured_tables", "report_profile"),
    "normalized_facts": ("table_regions", "report_profile", "structured_tables", "hidden_tables"),
    "totals": ("normalized_facts",),
    "published_facts": ("totals",),
}
OUTPUT_TYPES: dict[str, Any] = {
    "parsed_pages": ParsedReport,
    "table_regions": Document,
    "structured_tables": list[Table],
    "report_profile": Profile,
    "hidden_tables": list[Table],
    "normalized_facts": Extraction,
    "totals": Verdict,
}
