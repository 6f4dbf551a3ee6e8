"""Logistic regression that starts from given weights and is drawn back to them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from mpeg7gen.analysis.stories.programme import Column, Flags


def regress(
    table: Any,
    truth: Flags,
    start: NDArray[np.floating],
    *,
    spread: float | Column,
    offsets: float | Column = 0,
    weights: float | Column = 1,
) -> Column:
    """`table` may be sparse. `spread` is how far from its start a weight is expected to lie."""

    def cost(steps: Column) -> tuple[float, Column]:
        odds = table @ (start + spread * steps) + offsets
        loss = np.sum(weights * (np.logaddexp(0, odds) - truth * odds)) + steps @ steps / 2
        return float(loss), spread * (table.T @ (weights * (expit(odds) - truth))) + steps

    best = minimize(cost, np.zeros(len(start)), jac=True, method="L-BFGS-B", options={"maxiter": 80, "ftol": 1e-6})
    return np.asarray(start + spread * best.x)
