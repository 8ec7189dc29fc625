"""From what the reader saw to the probability that an answer is right."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import exp, log

type Evidence = Mapping[str, float]
"""Named measurements of one candidate answer."""
type Weights = dict[str, float]


def weigh(weights: Weights, evidence: Evidence) -> float:
    """The weighted sum of the evidence."""
    return sum(weight * evidence.get(name, 0.0) for name, weight in weights.items())


def _chance(log_odds: float) -> float:
    return 1 / (1 + exp(-max(log_odds, -30)))


@dataclass(frozen=True)
class Calibration:
    """Two linear models over the evidence. The defaults serve a model with none of its own."""

    right: Weights = field(
        default_factory=lambda: {
            "bias": -0.5,
            "margin": 0.25,
            "log_share": 1.0,
            "irrelevance": -0.2,
        }
    )
    """Gives the log-odds that the answer is right."""
    answer: Weights = field(default_factory=lambda: {"margin": 1.0, "unrelated": -10.0})
    """Gives a sum above 0 where answering is worth more than abstaining."""
    floor: float = 0.0
    """Whatever `answer` says, no answer is given with less confidence than this."""
    threshold: float | None = None
    """If set, the confidence below which to abstain, in place of `answer`."""
    precision: float | None = None
    """The precision that `quoth calibrate` promised at this threshold."""

    @property
    def rates_open_questions(self) -> bool:
        """Whether relevance was fitted to judge yes/no and how-to questions, even on a short text.

        A user's own model may have been trained on just such questions, and is not overruled.
        """
        return "open_ended" in self.answer

    def confidence(self, evidence: Evidence) -> float:
        """The probability that the answer is right."""
        return _chance(weigh(self.right, evidence))

    def rescaled(self, slope: float, shift: float) -> Calibration:
        """The same decisions, with the log-odds of being right on another scale."""
        right = {name: slope * weight for name, weight in self.right.items()}
        right["bias"] = right.get("bias", 0.0) + shift

        def moved(chance: float) -> float:
            return _chance(slope * log(chance / (1 - chance)) + shift) if 0 < chance < 1 else chance

        threshold = self.threshold and moved(self.threshold)
        return replace(self, right=right, floor=moved(self.floor), threshold=threshold)

    def accepts(self, evidence: Evidence) -> bool:
        """Whether the answer should be given."""
        if self.threshold is None:
            return weigh(self.answer, evidence) > 0 and self.confidence(evidence) >= self.floor
        return self.confidence(evidence) >= self.threshold
