"""The exact decisions, against NumPy and SciPy on seeded data."""

from itertools import product

import numpy as np
import pytest
from flint import fmpq
from scipy.optimize import linprog

import derivations.terms as T
from verify.checking.drawing import Style, recipe, sampler_for
from verify.checking.evaluator import Truth, evaluate
from verify.checking.evaluator.arithmetic import entries
from verify.checking.evaluator.degree import degree

m, n = T.size("m"), T.size("n")
A, X, x, u, g = T.matrix("A", n, n), T.matrix("X", m, n), *(T.vector(name, n) for name in "xug")
y, t = T.vector("y", m), T.scalar("t")


def integers(seed, *shape):
    return np.random.default_rng([seed, *shape]).integers(-2, 3, shape)


def test_definiteness_and_convergence_follow_the_eigenvalues():
    seen = set()
    for seed in range(200):
        a = integers(seed, 3, 3)
        shifted = a @ a.T - seed % 3 * np.eye(3, dtype=int)
        least, radius = np.linalg.eigvalsh(shifted)[0], max(abs(np.linalg.eigvals(a / 2)))
        cases = [
            (T.semidefinite(A), shifted, least > -1e-9),
            (T.definite(A), shifted, least > 1e-9),
            (T.converges(A * x / 2, x, T.zeros(n)), a, radius < 1 - 1e-4),
        ]
        for statement, matrix, expected in cases:
            assert evaluate(statement, {n: 3, A: matrix.tolist()}) is Truth.of(expected)
            seen.add((statement, expected))
    assert len(seen) == 6


def test_subgradients_at_dependent_kinks_agree_with_a_linear_program():
    """g is a subgradient of ‖Xx‖₁ at zero exactly when g = Xᵀs for some s in the unit box."""
    seen = set()
    for seed in range(150):
        matrix, slope = integers(seed, 4, 2), 2 * integers(seed, 2)
        feasible = linprog(np.zeros(4), A_eq=matrix.T, b_eq=slope, bounds=(-1, 1)).success
        statement = T.subgradient(g, T.norm(X * x, 1), x, at=T.zeros(n))
        assert evaluate(statement, {m: 4, n: 2, X: matrix.tolist(), g: slope.tolist()}) is Truth.of(feasible)
        seen.add(feasible)
    assert len(seen) == 2


def test_drawn_lasso_minimisers_beat_their_neighbours():
    objective = T.norm(X * x - y) ** 2 / 2 + T.norm(x, 1)
    sampler = sampler_for(T.Claim(T.TRUE, [T.minimises(x, objective, x), n <= 3]))
    points = [point for k in range(40) if (point := sampler.draw(recipe(k))[0])]
    assert len(points) == 40
    for point in points:
        values = {symbol: point[symbol] for symbol in sampler.symbols}
        least = evaluate(objective, values)
        for steps in product((-1, 0, 1), repeat=int(point[n].p)):
            moved = [item + fmpq(step, 10**9) for item, step in zip(entries(point[x]), steps, strict=True)]
            assert evaluate(objective, values | {x: moved}) >= least


@pytest.mark.parametrize(
    ("term", "variable", "expected"),
    [
        (T.derivative(T.norm(X * x - y) ** 2, x), x, 1),
        (T.derivative(T.norm(X * x - y) ** 2, x), y, 1),
        (T.derivative(T.norm(X * x - y) ** 2, x), X, 2),
        (T.derivative(T.norm(x) ** 4, x, at=t * u), t, 3),
        (T.derivative(T.norm(x, 1), x), x, np.inf),
        (T.cases((t, t > 0), (-t, t <= 0)), t, np.inf),
        (t / t, t, np.inf),
    ],
    ids=str,
)
def test_degrees(term, variable, expected):
    assert degree(term, variable) == expected


def test_a_hundred_examples_cover_shapes_ranks_and_magnitudes():
    sampler = sampler_for(T.Claim(T.eq(X, X)))
    matrices = [sampler.draw(recipe(k))[0][X] for k in range(100)]
    shapes = {(matrix.nrows(), matrix.ncols()) for matrix in matrices}
    assert {rows for rows, _ in shapes} == set(range(1, 7))
    assert {(3, 2), (2, 3), (2, 2)} <= shapes
    assert sum(0 < matrix.rank() < min(matrix.nrows(), matrix.ncols()) for matrix in matrices) >= 8
    magnitudes = [abs(item) for matrix in matrices for item in matrix.entries() if item]
    assert max(magnitudes) / min(magnitudes) > 10**5
    assert {recipe(k).style for k in range(12)} == set(Style) - {Style.CONSTANT}
