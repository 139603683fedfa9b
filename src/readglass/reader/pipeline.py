"""The steps of one reading."""

import cv2
import numpy as np
from PIL.Image import Image

from readglass.geometry import Box
from readglass.reader.blocks import Block
from readglass.reader.line import Line
from readglass.reader.reading import Reading
from readglass.reader.runtime import network, ppocr_model


def warm_up() -> None:
    network(ppocr_model("PP-OCRv6_det_small.onnx"), 0)
    network(ppocr_model("PP-OCRv6_rec_small.onnx"), 0)


def read_image(image: Image, region: Box | None = None) -> Reading:
    dx, dy = region[:2] if region else (0, 0)
    rgb = np.asarray(image.crop(region) if region else image)
    height, width = rgb.shape[:2]
    scale = min(1, (2e6 / (height * width)) ** 0.5)
    size = [max(32, round(side * scale / 32) * 32) for side in (width, height)]
    blob = cv2.dnn.blobFromImage(rgb, 1 / 127.5, size, (127.5,) * 3, swapRB=True)
    heat = network(ppocr_model("PP-OCRv6_det_small.onnx"), 0)(blob)[0][0, 0]
    recogniser = network(ppocr_model("PP-OCRv6_rec_small.onnx"), 0)
    alphabet = ["", *recogniser.metadata["character"].split("\n"), " "]
    lines = []
    for x, y, w, h, _ in cv2.connectedComponentsWithStats((heat > 0.3).view(np.uint8))[2][1:]:
        grow = 1.6 * w * h / (2 * (w + h))
        x0, x1 = (int(np.clip(v * width / size[0], 0, width)) for v in (x - grow, x + w + grow))
        y0, y1 = (int(np.clip(v * height / size[1], 0, height)) for v in (y - grow, y + h + grow))
        if min(w, h) < 3:
            continue
        shape = (max(16, 48 * (x1 - x0) // (y1 - y0)), 48)
        crop = cv2.dnn.blobFromImage(rgb[y0:y1, x0:x1], 1 / 127.5, shape, (127.5,) * 3, True)
        frames = recogniser(crop)[0][0]
        best = frames.argmax(1)
        at = np.flatnonzero((best != 0) & (np.diff(best, prepend=0) != 0))
        text = "".join(alphabet[i] for i in best[at])
        if text.strip():
            edges = (*(int(x0 + i * (x1 - x0) / len(best)) for i in at), x1)
            scores = tuple(frames[at, best[at]].tolist())
            lines.append(Line(text, (x0, y0, x1, y1), scores, edges).shifted(dx, dy))
    lines.sort(key=lambda line: (line.box[1], line.box[0]))
    block = Block(tuple((i,) for i in range(len(lines))))
    return Reading(image.width, image.height, tuple(lines), (block,))
