"""Seeded pages of made-up financial tables, with their true structure."""

from finnote_pipeline.training.generator.canvas import Owner
from finnote_pipeline.training.generator.pages import Sample, generate_page

TRAINING_SEEDS = range(1_000_000)
BENCHMARK_SEEDS = range(1_000_000, 2_000_000)

__all__ = ["BENCHMARK_SEEDS", "TRAINING_SEEDS", "Owner", "Sample", "generate_page"]
