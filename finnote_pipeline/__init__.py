"""Report PDFs to checked facts."""
