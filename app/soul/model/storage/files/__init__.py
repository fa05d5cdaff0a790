"""Reading and writing files without losing a byte."""
