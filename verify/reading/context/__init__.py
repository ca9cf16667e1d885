"""What a document has said so far: definitions, shapes, hypotheses and imposed equations."""
