"""A test's p-value, interval and power. Its interval excludes 0 exactly when it is significant."""

import numpy as np
from msgspec import Struct
from scipy.special import betainc, betaincinv, ndtri, stdtr, stdtrit

from reporter.wording import Phrase

POWER = 0.8


class TTest(Struct, frozen=True):
    name: Phrase
    difference: float
    standard_error: float
    df: float

    @property
    def p_value(self) -> float:
        if self.difference == 0:
            return 1.0
        return float(2 * stdtr(self.df, -abs(self.difference) / self.standard_error)) if self.standard_error else 0.0

    def interval(self, alpha: float) -> tuple[float, float]:
        half_width = -float(stdtrit(self.df, alpha / 2) * self.standard_error)
        return self.difference - half_width, self.difference + half_width

    def detectable(self, alpha: float) -> float:
        """(z(0.8) + t(1 − α/2, df)) × SE: the difference that is found with 80% power.

        The smallest true difference that this test would find four times in five.
        """
        return float((ndtri(POWER) - stdtrit(self.df, alpha / 2)) * self.standard_error)


class McNemar(Struct, frozen=True):
    """Exact. `wins` and `losses` count the rows where only the model, or only the reference, is right."""

    name: Phrase
    wins: int
    losses: int
    rows: int

    @property
    def difference(self) -> float:
        return (self.wins - self.losses) / self.rows

    @property
    def p_value(self) -> float:
        """min(1, 2 P(X ≤ min(wins, losses))), X ~ Binomial(wins + losses, ½) (McNemar 1947)."""
        fewer, more = sorted([self.wins, self.losses])
        return 1.0 if more - fewer < 2 else min(1.0, float(2 * betainc(more, fewer + 1, 0.5)))

    def interval(self, alpha: float) -> tuple[float, float]:
        """The difference is a product: the share of rows that disagree, and the lean among them.

        The ends combine each factor's exact interval, by recovering variances from them (MOVER).
        """
        disagree = self.wins + self.losses
        share = disagree / self.rows
        shares = _clopper_pearson(disagree, self.rows, alpha)
        ends = []
        for side, won in zip((-1, 1), _clopper_pearson(self.wins, disagree, alpha), strict=True):
            lean = 2 * won - 1
            far_share = shares[1] if side * lean > 0 else shares[0]
            half_width = np.hypot(self.difference - share * lean, lean * (far_share - share))
            ends.append(float(np.clip(self.difference + side * half_width, -1, 1)))
        return ends[0], ends[1]

    def detectable(self, alpha: float) -> float:
        """The interval's half-width × (1 + z(0.8) / z(1 − α/2)), at most 1."""
        low, high = self.interval(alpha)
        return min(1.0, (high - low) / 2 * float(1 - ndtri(POWER) / ndtri(alpha / 2)))


Test = TTest | McNemar


def _clopper_pearson(events: int, trials: int, alpha: float) -> tuple[float, float]:
    """Clopper and Pearson (1934): the α/2 quantile of Beta(x, n − x + 1), and 1 − α/2 of Beta(x + 1, n − x)."""
    low = betaincinv(events, trials - events + 1, alpha / 2) if events else 0
    high = betaincinv(events + 1, trials - events, 1 - alpha / 2) if events < trials else 1
    return float(low), float(high)
