"""Parsing: from a file to pages of spans, rules and fills."""
