"""Results to text. A document's own text passes through here, and must stay text in whatever is written."""
