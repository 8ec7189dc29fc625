"""How many cores to use."""

import math
import os
from pathlib import Path


def _quota(folder: Path) -> float:
    try:
        if (folder / "cpu.max").exists():
            limit, period = (folder / "cpu.max").read_text().split()
        else:
            limit, period = (
                (folder / f"cpu.cfs_{name}_us").read_text() for name in ("quota", "period")
            )
        return int(limit) / int(period) if int(limit) > 0 else math.inf
    except OSError, ValueError:  # no such group, or a limit of "max"
        return math.inf


def usable_cores(root: Path = Path("/")) -> int:
    """The cores that this process may run on, within its container's CPU limit."""
    cores = os.process_cpu_count() or 1
    groups, membership = root / "sys/fs/cgroup", root / "proc/self/cgroup"
    folders = [groups, groups / "cpu"]
    for line in membership.read_text().splitlines() if membership.exists() else []:
        _, controllers, name = line.split(":", 2)
        if not controllers or "cpu" in controllers.split(","):
            own = Path(name.lstrip("/"))
            folders += [groups / controllers / part for part in (own, *own.parents)]
    return max(1, int(min(cores, *map(_quota, folders))))
