"""From a file to pages of what a reader sees, from the text layer or by OCR."""
