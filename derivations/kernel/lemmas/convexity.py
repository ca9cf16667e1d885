"""Smooth functions of a vector: f is a term in the variable x."""

from derivations import terms as t
from derivations.kernel.lemmas.table import Column, Function, Symbol, Variable, lemma
from derivations.terms import Term


@lemma("a semidefinite Hessian means convex")
def convex_by_hessian(f: Function, x: Variable) -> Term:
    return t.implies(t.forall(x, t.semidefinite(t.second_derivative(f, x))), t.convex(f, x))


@lemma("curving upwards along every line means convex")
def convex_along_lines(f: Function, x: Symbol) -> Term:
    d = t.fresh(t.renamed(x, "d"), [f, x])
    curvature = t.inner(t.derivative(t.inner(t.derivative(f, x), d), x), d)
    return t.implies(t.forall([x, d], curvature >= 0), t.convex(f, x))


@lemma("a definite Hessian means strictly convex")
def strictly_convex_by_hessian(f: Function, x: Variable) -> Term:
    return t.implies(t.forall(x, t.definite(t.second_derivative(f, x))), t.strictly_convex(f, x))


@lemma("a convex function lies above its tangents")
def tangent(f: Function, x: Variable, point: Column) -> Term:
    return t.implies(t.convex(f, x), t.subgradient(t.derivative(f, x, point), f, x, point))


@lemma("the gradient vanishes at a minimum")
def fermat(f: Function, x: Variable, point: Column) -> Term:
    return t.implies(t.minimises(point, f, x), t.eq(t.derivative(f, x, point), 0))
