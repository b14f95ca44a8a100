"""Scanned pages, pasted tables and lying fonts, read into the same page model as a text layer."""
