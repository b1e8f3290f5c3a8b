"""One module for each format, whose `parse` turns a file's bytes into blocks."""
