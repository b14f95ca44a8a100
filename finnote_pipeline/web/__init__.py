"""The web application of `finnote browse`. See docs/browse.md."""
