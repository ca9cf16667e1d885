"""Study notes: the course's own text around the catalogue's checked formulas."""
