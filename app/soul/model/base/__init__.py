"""What every layer needs: messages, errors, paths, secrets and plain text."""
