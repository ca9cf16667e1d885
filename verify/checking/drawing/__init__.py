"""Draws values that satisfy a claim's hypotheses, by building them and then verifying them."""

from verify.checking.drawing.outliers import outliers
from verify.checking.drawing.recipes import Recipe, Style, recipe
from verify.checking.drawing.sampler import Point, Sampler, sampler_for

__all__ = ["Point", "Recipe", "Sampler", "Style", "outliers", "recipe", "sampler_for"]
