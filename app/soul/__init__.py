"""Soul: say it once, and every agent knows it."""

__version__ = "0.3.0"
