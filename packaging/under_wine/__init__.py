"""Windows under Wine, for testing. Nothing in here goes into a package."""
