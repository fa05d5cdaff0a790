"""The window and the tray. The only package that imports Qt."""
