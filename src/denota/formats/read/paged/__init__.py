"""Files that are pages: PDFs, and pictures of text."""
