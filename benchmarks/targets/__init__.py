"""The speed and cost that Jurybox is held to, beside DeepEval and Inspect AI."""
