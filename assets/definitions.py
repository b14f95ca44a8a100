"""The code location that workspace.yaml and `finnote ui` load. FINNOTE_HOME says which home."""

from finnote_pipeline.assets.build import build_definitions
from finnote_pipeline.storage.home import Home

defs = build_definitions(Home.open())
