"""The Great Expectations suites, shipped as finnote_pipeline.expectations."""

from pathlib import Path

FOLDER = Path(__file__).parent
