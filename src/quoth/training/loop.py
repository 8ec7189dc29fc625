"""The one training loop, on Transformers' `Trainer`.

Batches and random numbers follow from the seed and the step alone, so a run that is resumed, or
shared among processes, takes the same steps as any other.
"""

import time
from contextlib import closing
from copy import deepcopy
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from transformers import PrinterCallback, Trainer, TrainerCallback, TrainerState, TrainingArguments

from quoth.errors import InputError
from quoth.training import checkpoints
from quoth.training.batches import Share, Shares, plan_steps
from quoth.training.machine import accumulation_for, from_leader, on_cpu, precision_for, processes
from quoth.training.objectives import Objective
from quoth.training.recipe import Schedule
from quoth.training.runs import Run
from quoth.training.supervision import SAVE_SECONDS, Judge, Monitor

_WEIGHTS = "model.safetensors"


class _Learner(torch.nn.Module):
    """A network with its loss, and with the moving average of its weights if one is kept."""

    def __init__(self, network: Any, objective: Objective, schedule: Schedule) -> None:
        super().__init__()
        self.network, self.objective, self.decay = network, objective, schedule.moving_average
        self.average = deepcopy(network).requires_grad_(False) if self.decay else None
        for module in network.modules():
            if schedule.dropout is not None and isinstance(module, torch.nn.Dropout):
                module.p = schedule.dropout

    @property
    def result(self) -> Any:
        return self.average or self.network

    def forward(self, share: Share) -> dict[str, torch.Tensor]:
        torch.manual_seed(share.seed * 0x9E3779B1 % (2**61 - 1))  # the CPU uses only 32 bits
        return {"loss": self.objective.losses(self.network, share.rows).sum() * share.weight}

    @torch.no_grad()
    def update_average(self, step: int) -> None:
        if self.average:
            decay = min(self.decay, (1 + step) / (10 + step))  # or the random start would linger
            for mean, new in zip(self.average.parameters(), self.network.parameters(), strict=True):
                if new.requires_grad:
                    mean.lerp_(new, 1 - decay)


class _Arguments(TrainingArguments):
    @property
    def n_gpu(self) -> int:
        """One GPU for each process. More are used through a launcher, not through DataParallel."""
        return min(super().n_gpu, 1)


class _Trainer(Trainer):
    def save_model(self, output_dir: str | None = None, _internal_call: bool = False) -> None:
        """The weights alone. Trainer would pickle its arguments too, and refuse tied weights."""
        if self.args.should_save and output_dir and self.model:
            Path(output_dir).mkdir(parents=True, exist_ok=True)
            weights = self.model.state_dict().items()
            copies = {name: weight.to("cpu", copy=True).contiguous() for name, weight in weights}
            save_file(copies, Path(output_dir, _WEIGHTS))


def _scores(state: TrainerState) -> dict[int, float]:
    """The checks so far. Trainer keeps them in each checkpoint with the rest of its state."""
    return {int(entry["step"]): entry["score"] for entry in state.log_history if "score" in entry}


class _Supervisor(TrainerCallback):
    def __init__(self, trainer: Any, judge: Judge, monitor: Monitor, folder: Path) -> None:
        self._trainer, self._judge, self._monitor, self._folder = trainer, judge, monitor, folder
        self._saved = time.monotonic()

    def on_step_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self._trainer.model.update_average(state.global_step)

    def on_log(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        logs, step = state.log_history.pop(), state.global_step
        if "loss" not in logs:
            return
        self._monitor.stepped(step, logs["loss"], logs["learning_rate"])
        due = step % self._judge.interval == 0 or step == state.max_steps
        if due and self._judge.objective.checked:
            score = from_leader(self._score)
            state.log_history.append({"step": step, "score": score})
            self._monitor.checked(step, score)
            control.should_training_stop |= self._judge.gives_up(_scores(state))
        late = from_leader(lambda: time.monotonic() - self._saved > SAVE_SECONDS)
        control.should_save = due or late
        args.save_only_model = control.should_training_stop  # the optimiser is twice its size

    def _score(self) -> float:
        with torch.no_grad(), self._trainer.accelerator.autocast():
            return self._judge.objective.score(self._trainer.model.result.eval())

    def on_save(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        processes().wait_for_everyone()
        if args.should_save:
            step = state.global_step
            checkpoints.commit(Path(args.output_dir, f"checkpoint-{step}"), self._folder)
            checkpoints.keep_only(self._folder, [step, self._judge.kept(_scores(state)) or step])
        processes().wait_for_everyone()
        self._saved = time.monotonic()


def _trainer(learner: _Learner, schedule: Schedule, folder: Path) -> _Trainer:
    steps = plan_steps(learner.objective.lengths, schedule)
    precision, accumulation = precision_for(schedule), accumulation_for(schedule, learner.network)
    arguments = _Arguments(
        output_dir=str(folder / "unfinished"),
        max_steps=len(steps),
        per_device_train_batch_size=1,  # one Share
        gradient_accumulation_steps=accumulation,
        train_sampling_strategy="sequential",
        learning_rate=schedule.learning_rate,
        lr_scheduler_type="linear" if schedule.decay == "linear" else "constant_with_warmup",
        warmup_steps=int(schedule.warmup * len(steps)),
        weight_decay=schedule.weight_decay,
        max_grad_norm=schedule.gradient_clip,
        bf16=precision == "bf16",
        fp16=precision == "fp16",
        use_cpu=on_cpu(),
        seed=schedule.seed,
        save_strategy="no",
        logging_steps=1,
        logging_nan_inf_filter=False,
        log_level="error",
        log_level_replica="error",
        disable_tqdm=True,
        report_to="none",
        remove_unused_columns=False,
        dataloader_pin_memory=False,
        ddp_broadcast_buffers=False,
    )
    adadelta = torch.optim.Adadelta, {"lr": schedule.learning_rate}
    trainer = _Trainer(
        learner,
        arguments,
        data_collator=lambda shares: {"share": shares[0]},
        train_dataset=Shares(steps, accumulation * arguments.world_size, schedule.seed),
        optimizer_cls_and_kwargs=adadelta if schedule.optimizer == "adadelta" else None,
    )
    trainer.remove_callback(PrinterCallback)
    return trainer


def fit(network: Any, objective: Objective, run: Run) -> tuple[Any, dict[str, Any]]:
    """Train from the run's last whole checkpoint, if any. Gives the result and its history."""
    folder, judge = run.checkpoints / objective.name, Judge(objective, run)
    learner = _Learner(network, objective, run.recipe)
    trainer = _trainer(learner, run.recipe, folder)
    total, found = trainer.args.max_steps, checkpoints.whole_checkpoints(folder)
    step = max(found, default=0)
    state = TrainerState.load_from_json(f"{found[step]}/trainer_state.json") if step else None
    run.say(
        f"Training the {objective.name} for {total:,} steps on {trainer.args.device.type}, in "
        f"{precision_for(run.recipe)}" + (f", going on from step {step:,}." if step else ".")
    )
    if state is None or (step < total and not judge.gives_up(_scores(state))):
        with closing(Monitor(objective, run, step, total)) as monitor:
            trainer.add_callback(_Supervisor(trainer, judge, monitor, folder))
            try:
                trainer.train(str(found[step]) if step else None)
            except UnpicklingError as error:  # Trainer unpickles tensors and plain values only
                raise InputError(
                    f"{found[step]} is not a checkpoint of Quoth's. Delete it and resume again."
                ) from error
        state, found = trainer.state, checkpoints.whole_checkpoints(folder)

    scores, last = _scores(state), state.global_step
    kept = judge.kept(scores) or last
    if last < total:
        run.say(f"Stopped early: the validation {objective.measure} no longer improves.")
    if kept not in found:
        run.warn(f"The best checkpoint, of step {kept:,}, is damaged, so the last one is kept.")
        kept = last
    elif run.recipe.keep_best:
        why = "which scored best" if judge.trusted else "the last: there is too little to choose by"
        run.say(f"Keeping step {kept:,}, {why}.")
    learner.load_state_dict(load_file(found[kept] / _WEIGHTS))
    return learner.result.eval(), {"steps": last, "kept_step": kept, "checks": scores}
