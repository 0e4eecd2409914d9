"""Getting at a file's bytes: in a folder, a gzip file, a ZIP archive or a message, and telling what kind they are."""
