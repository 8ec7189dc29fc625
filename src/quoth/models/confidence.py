"""From what the reader saw to the probability that an answer is right."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import exp

Evidence = Mapping[str, float]
"""Named measurements of one candidate answer."""

FIRST_ESTIMATE = {"bias": -0.5, "margin": 0.3, "log_share": 1.0}
"""The weights for a model that has no calibration of its own."""


@dataclass(frozen=True)
class Calibration:
    """A logistic model over the evidence, and the confidence below which the reader abstains."""

    weights: dict[str, float] = field(default_factory=lambda: dict(FIRST_ESTIMATE))
    threshold: float | None = None
    """None abstains as the model was trained to: where "no answer" outscores the best span."""
    precision: float | None = None
    """The precision that `quoth calibrate` promised at this threshold."""

    def log_odds(self, evidence: Evidence) -> float:
        """The log-odds that the answer is right."""
        return sum(weight * evidence.get(name, 0.0) for name, weight in self.weights.items())

    def confidence(self, evidence: Evidence) -> float:
        """The probability that the answer is right."""
        return 1 / (1 + exp(-max(self.log_odds(evidence), -30)))

    def accepts(self, evidence: Evidence) -> bool:
        """Whether the answer should be given."""
        if self.threshold is None:
            return evidence["margin"] > 0
        return self.confidence(evidence) >= self.threshold
