"""Everything Soul knows and does, free of any front end."""
