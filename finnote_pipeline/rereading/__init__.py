"""Second readings of the cells that no sum vouches for: by pdfplumber on a text page, and by sharper OCR on a scan."""
