"""Turns a checkpoint into the 8-bit ONNX file that ships: `python -m training.export`."""

import argparse
import os
import tempfile
from itertools import islice
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnx
import torch
from onnxruntime import quantization

from readglass.reader.strips import HEIGHT
from training.alphabet import CLASSES
from training.network import Recogniser
from training.samples import samples

WEIGHTS = Path(__file__).parents[1] / "src/readglass/reader/recogniser.onnx"


class Probabilities(Recogniser):
    def forward(self, ink):
        logits, mono = super().forward(ink)
        return logits[0].softmax(1), mono.sigmoid()


class Calibration(quantization.CalibrationDataReader):
    def __init__(self) -> None:
        self._samples = islice(samples(seed=0), 500)

    def get_next(self):
        sample = next(self._samples, None)
        return sample and {"ink": sample.ink[None, None]}


def export(checkpoint: Path, out: Path) -> None:
    torch.set_num_threads(1)
    model = Probabilities().eval().requires_grad_(False)
    model.load_state_dict(torch.load(checkpoint)[1])
    with tempfile.TemporaryDirectory() as folder:
        floats = Path(folder, "floats.onnx")
        torch.onnx.export(
            model,
            (torch.zeros(1, 1, HEIGHT, 64),),
            floats,
            input_names=["ink"],
            output_names=["frames", "mono"],
            dynamic_axes={"ink": {3: "width"}},
            dynamo=False,
        )
        quantization.quantize_static(
            floats,
            out,
            Calibration(),
            quant_format=quantization.QuantFormat.QOperator,
            op_types_to_quantize=["Conv", "Relu", "Add"],
            activation_type=quantization.QuantType.QUInt8,
            per_channel=True,
            # Full 8-bit weights overflow on x86 processors without VNNI.
            reduce_range=True,
        )
    quantised = onnx.load(out)
    onnx.helper.set_model_props(quantised, {"classes": "\n".join(["", *CLASSES[1:]])})
    onnx.save(quantised, out)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    export(**vars(parser.parse_args()))
