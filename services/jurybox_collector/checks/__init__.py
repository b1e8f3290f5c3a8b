"""The hard checks, which the gateway runs too."""

from jurybox_runtime.checks import Checks

__all__ = ["Checks"]
