"""One module per command: its docstring is the help, with `configure` and `run`."""
