"""Finds a resource, in a checkout, a wheel or a bundle alike."""

from importlib.resources import files
from pathlib import Path


def resource(name: str) -> Path:
    return Path(str(files("soul_resources"))) / name
