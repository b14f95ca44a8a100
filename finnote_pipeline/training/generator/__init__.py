"""Seeded pages of made-up financial tables, with their true structure."""

from finnote_pipeline.training.generator.pages import Sample, generate_page
from finnote_pipeline.training.generator.sheet import Owner

TRAINING_SEEDS = range(1_000_000)
BENCHMARK_SEEDS = range(1_000_000, 2_000_000)

__all__ = ["BENCHMARK_SEEDS", "TRAINING_SEEDS", "Owner", "Sample", "generate_page"]
