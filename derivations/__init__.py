"""Typed terms, the kernel that proves statements about them, and the built-in derivations."""
