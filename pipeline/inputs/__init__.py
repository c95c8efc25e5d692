"""Find the files that a user names, and read their records."""
