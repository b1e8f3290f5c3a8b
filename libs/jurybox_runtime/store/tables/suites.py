"""The suites that are kept on a server. The gateway writes these."""
