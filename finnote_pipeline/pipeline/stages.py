"""The stages in order, as plain functions. The Dagster assets call these and nothing deeper."""

from finnote_pipeline.meaning.profile import read_profile
from finnote_pipeline.pages.report import parse_report as parse
from finnote_pipeline.pipeline.extraction import normalize
from finnote_pipeline.prose import find_hidden_tables
from finnote_pipeline.rereading.cover import profile_with_cover
from finnote_pipeline.tables.regions import find_regions
from finnote_pipeline.tables.stitching.gathering import structure_tables

__all__ = [
    "find_hidden_tables",
    "find_regions",
    "normalize",
    "parse",
    "profile_with_cover",
    "read_profile",
    "structure_tables",
]
