"""Word classes for each language: the class's name, then its phrases between commas.

The languages share their classes, so one grammar reads them all. The longest phrase wins.
"""
