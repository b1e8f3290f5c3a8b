"""The database: its tables, their migrations, and the reads that several services share."""
