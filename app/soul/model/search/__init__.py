"""Search over memory lines and past turns together."""
