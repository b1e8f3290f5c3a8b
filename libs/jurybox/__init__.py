"""What users import: the client, and suite and record files."""
