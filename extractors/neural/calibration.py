"""Making a confidence mean how often such a prediction is right (Platt scaling)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

_NEARLY = 1e-4
_PRIOR = 2.0
"""How hard a small dev set is pulled towards leaving confidences as they are."""
WORTH_GIVING = 0.35
"""A prediction raises F1 if its chance of being right is above about half of that F1."""

Curve = Sequence[float]
"""The slope and the shift of a line on the log-odds."""


@dataclass(frozen=True)
class Calibration:
    entities: Curve = (1.0, 0.0)
    relations: Curve = (1.0, 0.0)
    floor: float = WORTH_GIVING
    """Relations below this are not given at all."""


def calibrated(confidence: float, curve: Curve) -> float:
    slope, shift = curve
    return round(1 / (1 + math.exp(-slope * _log_odds(confidence) - shift)), 3)


def fit_curve(outcomes: Sequence[tuple[float, bool]]) -> Curve:
    """Logistic regression on each prediction's confidence and whether it was right."""
    inputs = np.array([(_log_odds(confidence), 1) for confidence, _ in outcomes]).reshape(-1, 2)
    right = np.array([is_right for _, is_right in outcomes])
    # Steps under a fixed bound on the curvature cannot overshoot, as Newton's can.
    bound = np.linalg.inv(inputs.T @ inputs / 4 + _PRIOR * np.eye(2))
    curve = unchanged = np.array([1.0, 0.0])
    for _ in range(500):
        errors = 1 / (1 + np.exp(-inputs @ curve)) - right
        curve = curve - bound @ (inputs.T @ errors + _PRIOR * (curve - unchanged))
    return round(max(float(curve[0]), 0.05), 4), round(float(curve[1]), 4)


def _log_odds(probability: float) -> float:
    bounded = min(max(probability, _NEARLY), 1 - _NEARLY)
    return math.log(bounded / (1 - bounded))
