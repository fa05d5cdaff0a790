"""What every widget is built from: theme, translations, layout helpers and small parts."""
