"""What every service runs on: the bus, the store, the model client, telemetry and settings."""
