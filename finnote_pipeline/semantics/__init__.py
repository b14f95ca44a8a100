"""Semantics: what each cell of a table is about."""
