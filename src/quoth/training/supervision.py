"""What happens between steps: progress, validation, early stopping and when to save."""

import time
from dataclasses import dataclass
from datetime import timedelta
from math import ceil, isfinite
from typing import Any

from torch.utils.tensorboard import SummaryWriter

from quoth.errors import InputError
from quoth.training.objectives import Objective
from quoth.training.runs import Run

FEWEST_CHECKED = 30
"""With less to validate on, which checkpoint scores best is luck."""
CHECKS_PER_EPOCH, FEWEST_STEPS = 2, 10
SAVE_SECONDS, SAY_SECONDS = 300, 15


@dataclass(frozen=True)
class Judge:
    """Reads the scores so far, by step."""

    objective: Objective
    run: Run

    @property
    def interval(self) -> int:
        """The steps from one check to the next."""
        epoch = len(self.objective.lengths) / self.run.recipe.batch_size
        return max(ceil(ceil(epoch) / CHECKS_PER_EPOCH), FEWEST_STEPS)

    @property
    def trusted(self) -> bool:
        return self.objective.checked >= FEWEST_CHECKED

    def _best(self, scores: dict[int, float]) -> int:
        sign = -1 if self.objective.measure == "loss" else 1
        return max(scores, key=lambda step: (sign * scores[step], step))

    def kept(self, scores: dict[int, float]) -> int | None:
        """The step whose weights are the result; None for the last."""
        return self._best(scores) if scores and self.trusted and self.run.recipe.keep_best else None

    def gives_up(self, scores: dict[int, float]) -> bool:
        """Whether too many checks in a row have fallen short of the best."""
        patience = self.run.recipe.patience
        if not (scores and self.trusted and patience):
            return False
        return sum(step > self._best(scores) for step in scores) >= patience


class Monitor:
    """Reports to the console, the log file and TensorBoard."""

    def __init__(self, objective: Objective, run: Run, step: int, total: int) -> None:
        self._objective, self._run, self._first, self._total = objective, run, step, total
        self._began, self._said = time.monotonic(), -float(SAY_SECONDS)
        self._losses: list[float] = []
        self._board: Any = None
        if run.leads:  # events that a killed run wrote after its checkpoint are purged
            self._board = SummaryWriter(
                run.folder / "tensorboard" / objective.name, purge_step=step + 1
            )

    def _plot(self, tag: str, value: float, step: int) -> None:
        if self._board:
            self._board.add_scalar(tag, value, step)

    def stepped(self, step: int, loss: float, learning_rate: float) -> None:
        if not isfinite(loss):
            raise InputError(
                f"Training diverged at step {step}: the loss is {loss}. "
                "Start again with a lower learning_rate, or with precision=fp32."
            )
        self._plot("train/loss", loss, step)
        self._plot("train/learning_rate", learning_rate, step)
        self._losses.append(loss)
        elapsed = time.monotonic() - self._began
        if elapsed - self._said >= SAY_SECONDS or step == self._total:
            left = timedelta(seconds=round(elapsed / (step - self._first) * (self._total - step)))
            mean = sum(self._losses) / len(self._losses)
            self._run.say(f"Step {step:,} of {self._total:,}: loss {mean:.3f}, {left} left")
            self._said, self._losses = elapsed, []

    def checked(self, step: int, score: float) -> None:
        self._plot(f"validation/{self._objective.measure}", score, step)
        self._run.say(f"Step {step:,}: validation {self._objective.measure} {score:.2f}")

    def close(self) -> None:
        if self._board:
            self._board.close()
