"""The rules of measurement, as pure functions: no I/O and no clock."""
