"""Fits the face network: uv run --group fit python -m fitting.faces.fit CORPUS WORK_FOLDER"""

import argparse
from pathlib import Path

import cv2
import numpy as np
import torch
from torch.nn import functional

from fitting.faces.crops import Crops
from fitting.faces.graph import network_of
from fitting.faces.sources import FITTING, add_false_finds, load_samples
from fitting.faces.start import starting_arrays
from mpeg7gen.features.faces.detector import CROP
from mpeg7gen.features.faces.network import CENTRE, FACE, FIT, POINTS, SIZE, STAGES, STRIDES, cells_of
from mpeg7gen.weights.fitted import save_model

BATCHES = {CROP: 16, 96: 12, 192: 3}  # crops of each size in one step
RATE = 3e-3  # of each layer's typical weight
MAX_CELLS = 10  # that answer for one face
KEPT_OF_START = 0.5  # the corpus has few people, and the start has seen many


def forward(weights, pictures):
    """The twin of `mpeg7gen.features.faces.network`."""

    def convolve(state, name, **options):
        return functional.conv2d(state, weights[f"{name}.weight"], weights[f"{name}.bias"], **options)

    def unit(state, name):
        state = convolve(state, f"{name}.mix")
        return convolve(state, f"{name}.spread", padding=1, groups=state.shape[1])

    stages, outputs = [], []
    state = convolve(pictures.permute(0, 3, 1, 2).float(), "stem", stride=2, padding=1).relu()
    for stage, units in enumerate(STAGES):
        state = functional.max_pool2d(state, 2) if stage else state
        for number in range(units):
            state = unit(state, f"stages.{stage}.{number}").relu()
        stages.append(state)
    for level in reversed(range(len(STRIDES))):
        finer = stages.pop() + (functional.interpolate(state, scale_factor=2) if outputs else 0)
        state = unit(finer, f"necks.{level}").relu()
        outputs.insert(0, unit(state, f"heads.{level}").flatten(2))
    return torch.cat(outputs, dim=2).transpose(1, 2)


def overlap(first, second):
    """Intersection over union."""
    sides = torch.minimum(first[..., 2:], second[..., 2:]) - torch.maximum(first[..., :2], second[..., :2])
    shared = sides.clamp(min=0).prod(-1)
    return shared / (sum((box[..., 2:] - box[..., :2]).prod(-1) for box in (first, second)) - shared)


def inside(points, boxes):
    return ((points > boxes[:, None, :2]) & (points < boxes[:, None, 2:])).all(-1)


def assign(crops, boxes, logits, cells):
    """The crop, cell and face of each answer that is asked for, and which cells should say nothing."""
    middles, answers = cells[:, :2] + cells[:, 2:] / 2, []
    silent = torch.ones(logits.shape[:2], dtype=torch.bool)
    for number, crop in enumerate(crops):
        for doubtful in torch.from_numpy(crop.unsure):
            silent[number] &= overlap(boxes[number], doubtful) < 0.2
        for face, box in enumerate(torch.from_numpy(crop.boxes)):
            # The cells that already come nearest take the face; more of them, the better they fit.
            fits = overlap(boxes[number], box)
            near = inside(middles, box[None])[0] & ((middles - (box[:2] + box[2:]) / 2).abs() < 2.5 * cells[:, 2:]).all(
                1
            )
            merits = 3 * (fits + 1e-6).log() + functional.logsigmoid(logits[number]).mean(1) - 100 * ~near
            count = max(1, min(int(near.sum()), int(fits.topk(MAX_CELLS).values.sum())))
            answers += [(number, cell, face) for cell in merits.topk(count).indices.tolist()]
    return answers, silent


def loss_of(outputs, crops, cells, points_weight):
    """The summed loss, and the number of answers that it is to be shared among."""
    corners, strides = cells[:, :2], cells[:, 2:]
    centres, halves = corners + outputs[..., CENTRE] * strides, outputs[..., SIZE].clamp(max=5).exp() * strides / 2
    boxes = torch.cat([centres - halves, centres + halves], dim=-1)
    answers, silent = assign(crops, boxes.detach(), outputs[..., [FIT, FACE]].detach(), cells)
    numbers, places, _ = torch.tensor(answers, dtype=torch.long).reshape(-1, 3).T
    silent[numbers, places] = False
    true_boxes = torch.from_numpy(np.array([crops[n].boxes[face] for n, _, face in answers], np.float32).reshape(-1, 4))
    points = torch.from_numpy(np.array([crops[n].points[face] for n, _, face in answers], np.float32).reshape(-1, 5, 2))
    offsets = ((points - corners[places, None]) / strides[places, None]).flatten(1)
    known, said, fits = offsets.isfinite(), outputs[numbers, places], overlap(boxes[numbers, places], true_boxes)
    loss = (
        functional.softplus(outputs[..., FACE][silent]).sum()
        + functional.softplus(-said[:, FACE]).sum()
        + functional.binary_cross_entropy_with_logits(said[:, FIT], fits.detach(), reduction="sum")
        + 5 * ((1 - fits) ** 2).sum()
        + points_weight * functional.smooth_l1_loss(said[:, POINTS][known], offsets[known], beta=0.1, reduction="sum")
    )
    return loss, len(answers)


def fit(start, crops, steps, points_weight):
    weights = {name: torch.tensor(array, requires_grad=True) for name, array in start.items()}
    rates = [RATE * float(np.abs(array).mean()) for array in start.values()]
    optimiser = torch.optim.Adam([{"params": [weight]} for weight in weights.values()])
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rates, total_steps=steps, pct_start=0.1)
    running = 0.0
    for step in range(1, steps + 1):
        parts = []
        for side, count in BATCHES.items():
            batch = [crops.draw(side) for _ in range(count)]
            outputs = forward(weights, torch.from_numpy(np.array([crop.picture for crop in batch])))
            parts.append(loss_of(outputs, batch, torch.from_numpy(cells_of(side, side)), points_weight))
        total, answers = map(sum, zip(*parts, strict=True))
        loss = total / max(1, answers)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        running += loss.item() / 100
        if step % 100 == 0:
            print(f"step {step} of {steps}: loss {running:.3f}", flush=True)
            running = 0.0
    return {name: weight.detach().numpy() for name, weight in weights.items()}


def refit(start, fitted, samples):
    """Learning worn faces makes the network see faces in wheels and fists, so it is shown its own mistakes."""
    add_false_finds(samples, network_of(fitted))
    return fit(blend(start, fitted), Crops(samples, false_share=0.35, seed=1), steps=1200, points_weight=0.4)


def blend(start, fitted):
    return {name: KEPT_OF_START * start[name] + (1 - KEPT_OF_START) * fitted[name] for name in start}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("work", type=Path, help="holds the decoded sources and the result, faces.npz")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    options.work.mkdir(parents=True, exist_ok=True)
    start = starting_arrays()
    samples = load_samples(options.corpus, FITTING, network_of(start), options.work)
    fitted = fit(start, Crops(samples, false_share=0.15), steps=3000, points_weight=0.1)
    save_model(options.work / "faces.npz", "faces", blend(start, refit(start, fitted, samples)))


if __name__ == "__main__":
    main()
