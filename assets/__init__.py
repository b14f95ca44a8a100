"""Dagster definitions, shipped as finnote_pipeline.assets. They call the engine and hold no logic of their own."""

import warnings

warnings.filterwarnings("ignore", message="Specifying a partitions_def on an AssetCheckSpec")
