"""What the marks of a formula are before any value is given to them: names, indices and likely kinds."""
