"""What the hardware and the launcher (`torchrun`, `accelerate launch`) mean for a run."""

import os
from collections.abc import Callable
from math import ceil
from typing import Any

import torch
from accelerate import PartialState
from accelerate.utils import broadcast_object_list

from quoth.errors import InputError
from quoth.graph.threads import usable_cores
from quoth.training.recipe import Schedule

_CPU_LOAD = 16 * 6 * 768
"""Windows times layers times width that a CPU runs at once, which takes a few gigabytes."""


def on_cpu() -> bool:
    return not torch.accelerator.is_available() or os.environ.get("ACCELERATE_USE_CPU") == "true"


def processes() -> PartialState:
    """Accelerate's view of the processes that train together, of which there may be just one."""
    torch.set_num_threads(min(torch.get_num_threads(), usable_cores()))
    return PartialState(cpu=on_cpu())


def from_leader[T](make: Callable[[], T]) -> T:
    """What `make` gives in the first process, in every process."""
    values: list[T] = broadcast_object_list([make() if processes().is_main_process else None])
    return values[0]


def part_ways() -> None:
    """Wait for the other processes, and go on without them."""
    processes().wait_for_everyone()
    processes().destroy_process_group()


def cpu_has_bf16() -> bool:
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def precision_for(schedule: Schedule) -> str:
    """The precision asked for; for "auto", bf16 where the hardware multiplies it natively."""
    if schedule.precision == "fp16" and on_cpu():
        raise InputError("precision=fp16 needs a GPU. On a CPU, choose auto, bf16 or fp32.")
    if schedule.precision != "auto":
        return schedule.precision
    if on_cpu():
        return "bf16" if cpu_has_bf16() else "fp32"
    if torch.cuda.is_available():
        return "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"
    return "fp32"


def accumulation_for(schedule: Schedule, network: Any) -> int:
    """In how many goes each process runs its part of a batch."""
    if schedule.accumulation or not on_cpu():
        return schedule.accumulation or 1
    size = getattr(network.config, "num_hidden_layers", 1) * network.config.hidden_size
    return ceil(schedule.batch_size / int(processes().num_processes) / max(_CPU_LOAD // size, 1))
