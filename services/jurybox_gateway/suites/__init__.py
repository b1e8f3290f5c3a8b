"""The suites that a server keeps."""
