"""Messages between services, in one process or over NATS JetStream."""
