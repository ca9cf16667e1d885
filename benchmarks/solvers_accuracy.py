"""Count the correct digits of the worst coefficient on NIST's certified regressions, and print a Markdown table.

python benchmarks/solvers_accuracy.py ../shared/solvers/nist
"""

import argparse
import re
from pathlib import Path

import numpy as np
from sklearn.linear_model import LinearRegression

import numerics

CERTIFIED_DIGITS = 15


def digits(theta, certified):
    return np.clip(-np.log10(np.abs(theta / certified - 1).max() or 1e-99), 0, CERTIFIED_DIGITS) + 0.0


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="holds NIST's .dat files")
    print("| Data set | `numerics` | `numpy.linalg.lstsq` | scikit-learn |\n| --- | --- | --- | --- |")
    for path in sorted(parser.parse_args().folder.glob("*.dat")):
        text = path.read_text()
        powers, certified = np.array(re.findall(r"^\s*B(\d+)\s+(\S+)", text, re.MULTILINE), dtype=float).T
        y, X = np.split(np.loadtxt(text.splitlines()[60:]), [1], axis=1)
        if X.shape[1] == 1:
            X = numerics.polynomial_features(X, powers[-1])
        intercept = bool(powers[0] == 0)
        peer = LinearRegression(fit_intercept=intercept).fit(X, y[:, 0])
        answers = [
            numerics.least_squares(X, y, intercept=intercept).theta,
            np.linalg.lstsq(np.hstack([np.ones((len(X), int(intercept))), X]), y[:, 0])[0],
            np.append([peer.intercept_] * intercept, peer.coef_),
        ]
        print("|", " | ".join([path.stem, *(f"{digits(theta, certified):.1f}" for theta in answers)]), "|")


if __name__ == "__main__":
    main()
