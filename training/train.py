"""Trains the recogniser on the CPU, with checkpoints: `python -m training.train`."""

import argparse
import time
from pathlib import Path

import cv2
import torch
from torch.utils.data import DataLoader, IterableDataset

from training.network import Recogniser, loss
from training.samples import batches

BATCHES_PER_STEP = 4
CHARACTERS_PER_STEP = 1000


class Stream(IterableDataset):
    def __init__(self, seed: int) -> None:
        self.seed = seed

    def __iter__(self):
        cv2.setNumThreads(1)
        return batches(self.seed)


class Muon(torch.optim.Optimizer):
    """Momentum with orthogonalised updates. Torch's own takes matrices only, not kernels."""

    def __init__(self, kernels, lr: float, weight_decay: float) -> None:
        super().__init__(kernels, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:
        (group,) = self.param_groups
        for kernel in group["params"]:
            gradient = kernel.grad.permute(0, 2, 3, 1).flatten(1)
            momentum = self.state[kernel].setdefault("momentum", torch.zeros_like(gradient))
            x = gradient.lerp(momentum.lerp_(gradient, 0.05), 0.95).bfloat16()
            x /= x.norm() + 1e-7
            for _ in range(4):
                gram = x @ x.T
                x = torch.addmm(
                    x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445
                )
            kernel *= 1 - group["lr"] * group["weight_decay"]
            weights = kernel.permute(0, 2, 3, 1)
            weights.sub_(x.view_as(weights), alpha=group["lr"])


def train(steps: int, seed: int, checkpoint: Path) -> None:
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    model = Recogniser().to(memory_format=torch.channels_last)
    kernels = [layer.weight for layer in (model.parts, model.columns, *model.blocks)]
    others = [p for p in model.parameters() if not any(p is kernel for kernel in kernels)]
    optimisers = (
        Muon(kernels, lr=0.006, weight_decay=0.02),
        torch.optim.AdamW(others, lr=0.0012, betas=(0.9, 0.98), weight_decay=0.02, fused=True),
    )
    peaks, first = [optimiser.defaults["lr"] for optimiser in optimisers], 0
    if checkpoint.exists():
        first, *states = torch.load(checkpoint)
        for part, state in zip((model, *optimisers), states, strict=True):
            part.load_state_dict(state)

    stream = iter(DataLoader(Stream(seed + first), None, num_workers=1, prefetch_factor=32))
    started, total, characters = time.monotonic(), 0.0, 0
    for step in range(first + 1, steps + 1):
        with torch.autocast("cpu", torch.bfloat16):
            group = [next(stream) for _ in range(BATCHES_PER_STEP)]
            step_loss = sum(loss(*model(batch.ink[:, None]), batch) for batch in group)
        (step_loss / CHARACTERS_PER_STEP).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1, foreach=True)
        rate = min(step / 100, 1, 0.01 + (steps - step) / (0.7 * steps))
        for optimiser, peak in zip(optimisers, peaks, strict=True):
            optimiser.param_groups[0]["lr"] = peak * rate
            optimiser.step()
        model.zero_grad()
        total += step_loss.item()
        characters += sum(len(batch.labels) for batch in group)
        if step % 500 == 0 or step == steps:
            seconds = time.monotonic() - started
            print(f"step {step}  {seconds:.0f} s  loss {total / characters:.4f}", flush=True)
            total, characters = 0.0, 0
            unfinished = checkpoint.with_suffix(".part")
            torch.save([step, *(part.state_dict() for part in (model, *optimisers))], unfinished)
            unfinished.replace(checkpoint)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path, help="written as it goes, and resumed from")
    parser.add_argument("--steps", type=int, default=61_000)
    parser.add_argument("--seed", type=int, default=1)
    train(**vars(parser.parse_args()))
