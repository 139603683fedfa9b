"""The recogniser: a small convolutional network over a strip, with CTC frames as its output."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from training.alphabet import CLASSES

WIDTH = 224
DILATIONS = (1, 2, 4, 8, 1)
CONTEXT_AFTER = 2
"""The block after which each column is told about the whole line: its font, size and kind."""
_HEAVIEST_LINE = 6


class Recogniser(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.strokes = nn.Conv2d(1, 32, 4, stride=2, padding=1)
        self.parts = nn.Conv2d(32, 64, (3, 4), stride=2, padding=1)
        self.columns = nn.Conv2d(64, WIDTH, (6, 3), padding=(0, 1))
        self.blocks = nn.ModuleList(
            nn.Conv2d(WIDTH, WIDTH, (1, 3), padding=(0, d), dilation=(1, d)) for d in DILATIONS
        )
        self.context = nn.Conv2d(WIDTH, WIDTH, 1)
        self.frames = nn.Conv2d(WIDTH, 2 * len(CLASSES), 1)
        self.mono = nn.Conv2d(WIDTH, 1, 1)
        for layer in (self.strokes, self.parts, self.columns):
            nn.init.kaiming_normal_(layer.weight)
        nn.init.zeros_(self.frames.weight)

    def forward(self, ink: Tensor) -> tuple[Tensor, Tensor]:
        """From [lines, 1, 24, width]: logits [lines, width / 2, classes], and "is monospace"."""
        x = self.columns(self.parts(self._strokes(ink)).relu_()).relu_()
        for depth, block in enumerate(self.blocks, 1):
            x = x + block(x).relu_()
            if depth == CONTEXT_AFTER:
                x = x + self.context(_line_mean(x))
        logits = self.frames(x).permute(0, 2, 3, 1).reshape(len(ink), -1, len(CLASSES))
        return logits, self.mono(_line_mean(x)).flatten()

    def _strokes(self, ink: Tensor) -> Tensor:
        if not self.training:
            return self.strokes(ink).relu()
        # The same sums as a matrix product, which trains ten times faster on one input channel.
        patches = functional.pad(ink[:, 0], (1, 1, 1, 1)).unfold(1, 4, 2).unfold(2, 4, 2)
        weight = self.strokes.weight.flatten(1)
        strokes = functional.linear(patches.flatten(3), weight, self.strokes.bias)
        return strokes.relu().permute(0, 3, 1, 2)


def _line_mean(x: Tensor) -> Tensor:
    # Pooling keeps the gradient channels-last; Tensor.mean does not.
    return functional.avg_pool2d(x, (1, x.shape[3])) if x.requires_grad else x.mean(3, keepdim=True)


def loss(logits: Tensor, mono: Tensor, batch) -> Tensor:
    """CTC over the alignments that put each character in its place, summed over the batch."""
    used = batch.classes[:, None].expand(-1, logits.shape[1], -1)
    log_probs = logits.float().log_softmax(2).gather(2, used).masked_fill(~batch.allowed, -30)
    frames = torch.full((len(logits),), logits.shape[1])
    ctc = functional.ctc_loss(
        log_probs.transpose(0, 1), batch.labels, frames, batch.lengths, 0, "none", True
    )
    # ctc_loss's gradient assumes rows that sum to one; this term takes that assumption out.
    mass = log_probs.exp().sum((1, 2))
    # A line worn past reading would otherwise outweigh dozens of fair ones.
    weights = (_HEAVIEST_LINE / ctc.detach().clamp(min=_HEAVIEST_LINE)).sqrt() * (ctc > 0)
    known = ~batch.mono.isnan()
    font = functional.binary_cross_entropy_with_logits(
        mono.float()[known], batch.mono[known], reduction="sum"
    )
    return ((ctc - mass + mass.detach()) * weights).sum() + font
