"""Time `numerics` against its peers in one run, on one BLAS thread, and print Markdown tables.

    python benchmarks/solvers.py                  # every job
    python benchmarks/solvers.py lasso --rounds 3 # the jobs whose name contains "lasso"

Every contender gets the same arrays and fits an intercept, with its input checks and copies inside the timing;
only `numpy.linalg.lstsq` and `X.T @ X` are spared the intercept. Times are the least process CPU time over
interleaved rounds. A lasso peer runs at the loosest tolerance at which its worst relative duality gap, computed
here, is at most 1e-6.
"""

import argparse
import platform
import time
import tracemalloc
import warnings
from functools import partial
from importlib.metadata import version

import celer
import numpy as np
import skglm
from sklearn import linear_model
from threadpoolctl import threadpool_info, threadpool_limits

import numerics

GAP = 1e-6
TOLERANCES = 10.0 ** -np.arange(3, 13, 0.5)
# A peer this many times slower than the fastest one is not tried further.
HOPELESS = 2.5


def make_data(m, n, order):
    """AR(1) columns with correlation 0.6, 50 true coefficients, and noise of a third of the signal's deviation."""
    rng = np.random.default_rng(0)
    X = rng.standard_normal((n, m))
    for j in range(1, n):
        X[j] = 0.6 * X[j - 1] + 0.8 * X[j]
    w = np.zeros(n)
    w[rng.choice(n, 50, replace=False)] = rng.standard_normal(50)
    signal = w @ X
    return np.asarray(X.T, order=order), signal + signal.std() / 3 * rng.standard_normal(m)


def seconds(run):
    start = time.process_time()
    run()
    return time.process_time() - start


def race(ours, peers, rounds):
    """Our best time, and the fastest peer's name and best time."""
    best, our_best = dict.fromkeys(peers, np.inf), np.inf
    for _ in range(rounds):
        for name, run in peers.items():
            if best[name] <= HOPELESS * min(best.values()) or best[name] == np.inf:
                best[name] = min(best[name], seconds(run))
        our_best = min(our_best, seconds(ours))
    fastest = min(best, key=best.get)
    return our_best, fastest, best[fastest]


def speed_row(job, ours, peers, rounds, target):
    our_time, peer, peer_time = race(ours, peers, rounds)
    ratio = peer_time / our_time
    shown = f"{ratio:.1f}× faster" if target >= 1 else f"{1 / ratio:.2f}× its time"
    goal = f"{target:g}× faster" if target >= 1 else f"within {1 / target:g}×"
    cells = [job, f"{1e3 * our_time:.0f} ms", peer, f"{1e3 * peer_time:.0f} ms", shown, goal]
    print_row(*cells, "yes" if ratio >= target else "**no**")


def print_row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def least_squares_job(job, X, y, rounds, targets):
    ours = partial(numerics.least_squares, X, y)
    np.testing.assert_allclose(ours().coef, np.linalg.lstsq(X - X.mean(axis=0), y - y.mean())[0], atol=1e-11)
    speed_row(job, ours, {"`numpy.linalg.lstsq`": partial(np.linalg.lstsq, X, y)}, min(rounds, 3), targets[0])
    speed_row(job, ours, {"`X.T @ X`": lambda: X.T @ X}, rounds, 1 / targets[1])


def ridge_cv_job(job, X, y, rounds, target):
    lams = np.geomspace(1e-2, 1e5, 100)
    ours = partial(numerics.ridge_cv, X, y, lams)
    models = {f"scikit-learn, {mode}": linear_model.RidgeCV(lams, gcv_mode=mode) for mode in ("auto", "svd")}
    speed_row(job, ours, {name: partial(model.fit, X, y) for name, model in models.items()}, min(rounds, 3), target)
    for model in models.values():
        np.testing.assert_allclose(ours().coef, model.coef_, atol=1e-9)


def worst_gap(X, y, lams, coefs):
    """The largest (P − D)/P over a path, for centred X and y."""
    residuals = y - coefs @ X.T
    primal = (residuals**2).sum(axis=1) / 2 + lams * np.abs(coefs).sum(axis=1)
    duals = residuals * np.minimum(1, lams / np.abs(residuals @ X).max(axis=1))[:, None]
    return ((primal - duals @ y + (duals**2).sum(axis=1) / 2) / primal).max()


def single_peers(X, y, alphas):
    def fit(model, **options):
        return lambda tol: model(alpha=alphas[0], **options, tol=tol).fit(X, y).coef_[None]

    peers = {
        "scikit-learn": fit(linear_model.Lasso, max_iter=10**5),
        "scikit-learn, LARS": lambda tol: (
            linear_model.LassoLars(alphas[0], max_iter=10**4, fit_path=False).fit(X, y).coef_.reshape(1, -1)
        ),
        "celer": fit(celer.Lasso),
        "skglm": fit(skglm.Lasso),
    }
    if len(X) > X.shape[1]:
        peers["scikit-learn, Gram"] = fit(linear_model.Lasso, max_iter=10**5, precompute=True)
    return peers


def path_peers(X, y, alphas):
    """The peers' path functions fit no intercept, so they are handed a centred copy in the order that they like."""

    def centred():
        return np.subtract(X, X.mean(axis=0), order="F"), y - y.mean()

    def scikit(tol, precompute):
        options = {"alphas": alphas, "tol": tol, "max_iter": 10**5, "precompute": precompute, "copy_X": False}
        return linear_model.lasso_path(*centred(), **options)[1].T

    def lars(tol):
        options = {"method": "lasso", "alpha_min": alphas[-1], "max_iter": 10**4, "copy_X": False}
        knots, _, coefs = linear_model.lars_path(*centred(), Gram="auto", **options)
        path = np.zeros((len(alphas), len(coefs)))
        for j in np.flatnonzero(coefs.any(axis=1)):
            path[:, j] = np.interp(alphas, knots[::-1], coefs[j, ::-1])
        return path

    peers = {
        "scikit-learn, LARS": lars,
        "scikit-learn": partial(scikit, precompute=False),
        "celer": lambda tol: celer.celer_path(*centred(), "lasso", alphas=alphas, tol=tol)[1].T,
        "skglm": lambda tol: skglm.Lasso(tol=tol, fit_intercept=False).path(*centred(), alphas)[1].T,
    }
    if len(X) > X.shape[1]:
        peers["scikit-learn, Gram"] = partial(scikit, precompute=True)
    return peers


def lasso_job(job, X, y, rounds, target, *, path):
    centred = X - X.mean(axis=0), y - y.mean()
    lams = np.abs(centred[1] @ centred[0]).max() * (np.geomspace(1, 0.01, 100) if path else np.array([0.05]))

    def ours():
        return numerics.lasso_path(X, y, lams).coefs if path else numerics.lasso(X, y, lams[0]).coef[None]

    assert worst_gap(*centred, lams, ours()) <= GAP
    peers, fastest = {}, np.inf
    for name, solve in (path_peers if path else single_peers)(X, y, lams / len(X)).items():
        for attempt, tol in enumerate(TOLERANCES):
            start = time.process_time()
            coefs = solve(tol)
            taken = time.process_time() - start if attempt else 0  # The first call may compile.
            if worst_gap(*centred, lams, coefs) <= GAP:
                peers[name] = partial(solve, tol)
                fastest = min(fastest, taken or seconds(peers[name]))
            if name in peers or taken > HOPELESS * fastest:
                break
        else:
            print_row(job, "", name, "", "never reached the gap", "", "")
    speed_row(job, ours, peers, rounds, target)


def scaling_job(job, X, y, rounds, target):
    tenth = np.array(X[: len(X) // 10]), y[: len(X) // 10]
    peers = {"itself, on a tenth of the rows": partial(numerics.least_squares, *tenth)}
    speed_row(job, partial(numerics.least_squares, X, y), peers, rounds, 1 / target)


def memory_job(job, X, y, rounds, target):
    tracemalloc.start()
    numerics.least_squares(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    cells = [f"{peak / 1e6:.1f} MB", "the size of X", f"{X.nbytes / 1e6:.0f} MB", f"{peak / X.nbytes:.1%} of it"]
    print_row(job, *cells, f"under {target:.0%}", "yes" if peak < target * X.nbytes else "**no**")


JOBS = [
    ("least squares", 200_000, 100, least_squares_job, (8, 1.6)),
    ("least squares", 20_000, 1000, least_squares_job, (3, 1.5)),
    ("ridge_cv", 20_000, 500, ridge_cv_job, 8),
    ("ridge_cv", 500, 5000, ridge_cv_job, 2.5),
    ("lasso single", 500, 5000, partial(lasso_job, path=False), 1.5),
    ("lasso path", 500, 5000, partial(lasso_job, path=True), 2.5),
    ("lasso single", 20_000, 500, partial(lasso_job, path=False), 2),
    ("lasso path", 20_000, 500, partial(lasso_job, path=True), 1),
    ("least squares scaling", 1_000_000, 100, scaling_job, 12),
    ("least squares memory", 200_000, 100, memory_job, 0.25),
    ("least squares memory", 20_000, 1000, memory_job, 0.25),
]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("words", nargs="*", help="run only the jobs whose name, such as 'lasso path 500×5000', has all")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--order", choices="CF", default="C", help="the memory layout of X")
    options = parser.parse_args()
    warnings.filterwarnings("ignore", module="sklearn|celer|skglm|numba")
    kernels = {pool["architecture"] for pool in threadpool_info() if "architecture" in pool}
    versions = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy", "scikit-learn", "celer", "skglm"))
    print(f"Python {platform.python_version()}, {versions}; BLAS kernel {', '.join(kernels)}; order {options.order}.\n")
    print_row("Job", "`numerics`", "Fastest peer", "Peer", "Ratio", "Target", "Met")
    print_row(*["---"] * 7)
    start = time.perf_counter()
    with threadpool_limits(1):
        for name, m, n, run, target in JOBS:
            job = f"{name} {m}×{n}"
            if all(word in job for word in options.words):
                run(job, *make_data(m, n, options.order), options.rounds, target)
    print(f"\nThe run took {time.perf_counter() - start:.0f} s.")


if __name__ == "__main__":
    main()
