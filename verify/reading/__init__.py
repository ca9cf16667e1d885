"""Files to claims: scan, expand macros, parse, resolve in context."""
