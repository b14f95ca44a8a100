"""Reviewers' decisions: how they are stored, made and applied. See docs/review.md."""
