"""Standard errors, confidence intervals and R² of a least-squares fit.

The noise of row i is taken to be independent with variance σ²/sᵢ, so weights are precisions and not counts.
"""

from dataclasses import dataclass, field

import numpy as np

from numerics.factors import Factor
from numerics.fits import DirectFit
from numerics.inputs import Array, read_number
from numerics.units import column_lengths


@dataclass(frozen=True, kw_only=True, eq=False)
class LeastSquaresFit(DirectFit):
    """Statistics are laid out like `theta`, and are NaN for a parameter that the data do not determine."""

    rows: int = field(repr=False)
    residual_length: float = field(repr=False)
    y_length: float = field(repr=False)
    x_mean: Array = field(repr=False)
    total_weight: float = field(repr=False)
    factor: Factor = field(repr=False)

    @property
    def rss(self) -> float:
        """Σ s r²."""
        return self.residual_length * self.residual_length

    @property
    def degrees_of_freedom(self) -> int | None:
        """Rows of positive weight, less the rank."""
        return None if self.rank is None else self.rows - self.rank

    @property
    def sigma(self) -> float:
        """The residual standard deviation, √(RSS / degrees of freedom)."""
        return float(self.residual_length / np.sqrt(self.degrees_of_freedom or np.nan))

    @property
    def r_squared(self) -> float:
        """1 − RSS/TSS. TSS is taken about the mean, or about zero without an intercept; NaN if it is 0."""
        return 1 - (self.residual_length / (self.y_length or np.nan)) ** 2

    @property
    def covariance(self) -> Array:
        """σ²(XᵀSX)⁻¹."""
        root = self._covariance_root()
        return root @ root.T

    @property
    def standard_errors(self) -> Array:
        return column_lengths(self._covariance_root().T)

    def confidence_intervals(self, level: float = 0.95) -> Array:
        """A row (low, high) for each parameter, from Student's t."""
        from scipy.special import stdtrit

        if not 0 < read_number("level", level) < 1:
            raise ValueError(f"level must lie between 0 and 1, such as 0.95, but it is {level}")
        reach = -stdtrit(self.degrees_of_freedom or np.nan, (1 - level) / 2) * self.standard_errors
        return np.column_stack([self.theta - reach, self.theta + reach])

    @property
    def p_values(self) -> Array:
        """Two-sided, for the hypothesis that the parameter is zero."""
        from scipy.special import stdtr

        with np.errstate(divide="ignore", invalid="ignore"):
            return np.asarray(2 * stdtr(self.degrees_of_freedom or np.nan, -np.abs(self.theta / self.standard_errors)))

    def summary(self, level: float = 0.95) -> str:
        """The estimates and their uncertainty as a table of text."""
        names = ["intercept"] * self.has_intercept + list(self.names or (f"x{j + 1}" for j in range(len(self.coef))))
        numbers = np.column_stack([self.theta, self.standard_errors, self.confidence_intervals(level), self.p_values])
        table = [["", "estimate", "std. error", f"{100 * level:g}% low", f"{100 * level:g}% high", "p"]]
        for name, row in zip(names, numbers, strict=True):
            table.append([name, *map(_shown, row, (6, 4, 4, 4, 2))])
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        lines = ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in table]
        freedom = "" if self.rank is None else f" on {self.degrees_of_freedom} degrees of freedom"
        return "\n".join(
            [
                f"Least squares by {self.method}: {self.rows} rows, {len(names)} parameters",
                "",
                *lines,
                "",
                f"R² {_shown(self.r_squared, 6)}, residual standard deviation {_shown(self.sigma, 6)}{freedom}",
                f"rank {'unknown' if self.rank is None else self.rank}, condition {self.condition:.3g}, "
                f"backward error {self.certificate:.1e}",
                *self._cautions(),
            ]
        )

    def _cautions(self) -> list[str]:
        cautions = {
            "NOT CONVERGED: the backward error is above the tolerance.": not self.converged,
            "The columns are dependent: of all the best fits, this one has the least ‖w‖.": self.rank
            != len(self.theta),
            "No degrees of freedom are left to estimate the noise.": self.degrees_of_freedom == 0,
            "Standard errors are not computed for a sparse X with this many columns.": self.method == "lsqr",
        }
        return [text for text, applies in cautions.items() if applies]

    def _covariance_root(self) -> Array:
        """b = ȳ − x̄ᵀw, and ȳ is uncorrelated with w."""
        F = self.factor.F
        root = np.zeros((len(F) + 1, F.shape[1] + 1))
        root[0, 0], root[0, 1:], root[1:, 1:] = 1 / np.sqrt(self.total_weight), -self.x_mean @ F, F
        if self.factor.identified is not None:
            root[~self.factor.identified] = np.nan
        return self.sigma * (root if self.has_intercept else root[1:])


def _shown(value: float, digits: int) -> str:
    return "-" if np.isnan(value) else f"{value:.{digits}g}"
