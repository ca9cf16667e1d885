"""From claims to outcomes."""
