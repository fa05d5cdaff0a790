"""Finds what is untrue or unsafe in a memory file. A false alarm costs more than a miss."""
