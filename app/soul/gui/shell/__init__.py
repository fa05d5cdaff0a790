"""The main window's frame, the tray, and the program's life on the desktop."""
