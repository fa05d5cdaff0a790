"""Icons, themes, translations, templates and agent plugins."""
