"""The tables of the database, and the steps from one format to the next."""
