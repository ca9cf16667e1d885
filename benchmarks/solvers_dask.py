"""Fit data several times larger than the memory of a Dask cluster, and print a Markdown table.

    python benchmarks/solvers_dask.py [--gigabytes 4]

The rows are generated block by block on the workers, so the time includes making them. The first row of the table,
a column sum, shows what that alone costs. Spilling to disk is switched off.
"""

import argparse
import time
from pathlib import Path

import dask
import dask.array as da
import numpy as np
from distributed import Client, LocalCluster

import numerics

COLUMNS, BLOCK_ROWS = 100, 25_000
WORKERS, WORKER_BYTES = 2, 500e6
TRUTH = np.append(np.linspace(1, 2, 50), np.zeros(COLUMNS - 50))


def peak_bytes():
    """This process's largest resident size so far, on Linux."""
    return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])


def measure(client, job, baseline=None):
    """The job's result, the CPU time that the workers spent on it, and its cells of the table."""
    start, used = time.perf_counter(), sum(client.run(time.process_time).values())
    result = job()
    wall, used = time.perf_counter() - start, sum(client.run(time.process_time).values()) - used
    peak = max(client.run(peak_bytes).values())
    return result, used, f"{wall:.1f} s | {used:.1f} s | {used / (baseline or used):.1f}× | {peak / 1e6:.0f} MB"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--gigabytes", type=float, default=4, help="the size of X")
    rows = int(parser.parse_args().gigabytes * 1e9 / (8 * COLUMNS))
    rng = da.random.default_rng(0)
    X = rng.standard_normal((rows, COLUMNS), chunks=(BLOCK_ROWS, COLUMNS))
    y = X.map_blocks(np.dot, TRUTH, drop_axis=1, dtype=float) + 3 + rng.standard_normal(rows, chunks=BLOCK_ROWS)
    jobs = {
        "`least_squares`": lambda: numerics.least_squares(X, y),
        "`ridge`": lambda: numerics.ridge(X, y, 100),
        "`lasso`": lambda: numerics.lasso(X, y, 0.002 * rows),
        "`lasso_path`, last penalty": lambda: numerics.lasso_path(X, y)[-1],
    }
    limit = WORKERS * WORKER_BYTES
    print(f"X is {rows}×{COLUMNS}, {X.nbytes / 1e9:.1f} GB: {X.nbytes / limit:.1f} times the memory of", end=" ")
    print(f"{WORKERS} workers with one thread and {WORKER_BYTES / 1e6:.0f} MB each.\n")
    print("| Job | Wall time | CPU time | Against the sum | Worker's peak | Largest error in w | Certificate |")
    print("| --- | --- | --- | --- | --- | --- | --- |")
    dask.config.set({"distributed.worker.memory.target": False, "distributed.worker.memory.spill": False})
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    cluster = LocalCluster(n_workers=WORKERS, threads_per_worker=1, memory_limit=WORKER_BYTES, **local)
    with cluster, Client(cluster) as client:
        _, baseline, cost = measure(client, X.sum(axis=0).compute)
        print(f"| column sum | {cost} | | |")
        for name, job in jobs.items():
            fit, _, cost = measure(client, job, baseline)
            print(f"| {name} | {cost} | {np.abs(fit.coef - TRUTH).max():.1e} | {fit.certificate:.0e} |", flush=True)


if __name__ == "__main__":
    main()
