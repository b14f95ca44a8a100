"""Normalization: from printed cells to facts with exact values and units."""
