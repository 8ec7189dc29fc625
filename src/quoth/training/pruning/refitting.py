"""Refits a pruned network's output matrices by least squares, from the lowest up."""

from collections.abc import Mapping, Sequence

import torch

from quoth.progress import track
from quoth.spans.windows import Window
from quoth.training.pruning.network import Net, fast_products
from quoth.training.pruning.probing import Probe, batches, damped, with_one


@torch.no_grad()
def refit(net: Net, windows: Sequence[Window], probes: Mapping[str, Probe]) -> None:
    """Bring each sublayer back to what was probed on `windows`, undoing the error below it too."""
    groups = list(batches(windows))
    states = [net.embed(batch) for batch, _ in groups]
    for name in track(net.sublayers, "Refitting", len(net.sublayers)):
        old = torch.cat([net.weights[f"{name}.weight"].T, net.weights[f"{name}.bias"][None]])
        gram, moment = torch.zeros(len(old), len(old)), torch.zeros_like(old)
        with fast_products():
            inners = [
                net.step(x, name, lengths).inner
                for x, (_, lengths) in zip(states, groups, strict=True)
            ]
        for x, inner, rows, sums in zip(
            states, inners, probes[name].rows, probes[name].sums, strict=True
        ):
            sampled = with_one(inner[rows])
            gram.addmm_(sampled.T, sampled)
            moment.addmm_(sampled.T, sums - x[rows])
        gram, ridge = damped(gram)
        new = torch.linalg.solve(gram, moment.double() + ridge * old).float()
        net.weights[f"{name}.weight"] = new[:-1].T.contiguous()
        net.weights[f"{name}.bias"] = new[-1].clone()
        with fast_products():
            for number, inner in enumerate(inners):
                states[number] = net.norm(states[number] + net.linear(inner, name), f"{name}_norm")
