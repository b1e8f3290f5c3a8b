from hypothesis import settings

# `make fuzz` chooses it. Each test then has a hundred times its usual examples.
settings.register_profile("long", max_examples=10_000)
