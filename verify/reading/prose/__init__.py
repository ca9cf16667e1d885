"""What the words around formulas say: the role of each formula, and the shapes and properties of symbols."""
