"""The optional think-then-act loop and its model client."""
