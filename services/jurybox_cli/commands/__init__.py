"""What each command does. Each is a coroutine that takes the settings and returns an exit status."""
