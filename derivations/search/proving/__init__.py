"""Finding proofs: certificates, the automatic prover, and the tactics of written proofs."""
