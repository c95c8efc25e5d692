"""How well the configured models and rules do on a user's own files."""
