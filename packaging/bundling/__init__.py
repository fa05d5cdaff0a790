"""The steps of `bundle.py`."""
