"""Fit a small neural network to soft targets, with Adam, in numpy."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from taoci.ranking.network import Features, Network, logistic, table_of
from taoci.runtime.arrays import F32, Array

BATCH = 512
RATE = 3e-3
DECAY = 0.22  # of the weights, for each unit of learning rate
INPUT_DROPOUT = 0.18
LEAST_STEPS = 400
FIXED_POINT = np.float32(
    512
)  # features are held as 16-bit integers, which numpy converts far faster than 16-bit floats


class Examples(NamedTuple):
    """`features` has a row for each example, and so have the others, with a column for each output."""

    names: tuple[str, ...]
    features: Array
    targets: F32
    weights: F32


def examples_of(features: Features, targets: F32, weights: F32) -> Examples:
    names, matrix = table_of(features)
    return Examples(
        names,
        np.clip(np.rint(matrix * FIXED_POINT), -(2**15), 2**15 - 1).T.astype(np.int16, order="C"),
        targets,
        weights,
    )


def pooled(parts: Iterable[Examples]) -> Examples:
    names, *columns = zip(*parts, strict=True)
    return Examples(names[0], *map(np.concatenate, columns))


def fit(examples: Examples, hidden: tuple[int, ...], epochs: int, random: np.random.Generator) -> Network:
    """Minimise the weighted cross-entropy of each output."""
    names, features, targets, weights = examples
    probe = features[:: 1 + len(features) // 100_000] / FIXED_POINT
    mean, scale = probe.mean(axis=0), np.maximum(probe.std(axis=0), 0.2)
    layers = [
        np.vstack([random.normal(0, inputs**-0.5, (inputs, outputs)), np.zeros(outputs)]).astype(np.float32)
        for inputs, outputs in pairwise([len(mean), *hidden, targets.shape[1]])
    ]
    momenta, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    weights = (weights / weights[:, 0].mean() / BATCH).astype(np.float32)
    # Drawing a mask for each batch would take as long as the step.
    masks = (random.random((8 * BATCH, len(mean))) > INPUT_DROPOUT) / (scale * np.float32(1 - INPUT_DROPOUT))
    masks = masks.astype(np.float32)
    steps = max(epochs * len(features) // BATCH, LEAST_STEPS)
    order = np.concatenate([random.permutation(len(features)) for _ in range(steps * BATCH // len(features) + 1)])
    for step, rows in enumerate(order[: steps * BATCH].reshape(steps, BATCH), 1):
        inputs = features[rows] * (1 / FIXED_POINT)
        inputs -= mean
        inputs *= masks[random.integers(7 * BATCH) :][:BATCH]
        rate = RATE * min(step / 100, 1 - step / steps)
        gradients = _gradients(layers, inputs, targets[rows], weights[rows])
        for layer, gradient, momentum, square in zip(layers, gradients, momenta, squares, strict=True):
            momentum += 0.1 * (gradient - momentum)
            square += 0.005 * (gradient**2 + 1e-20 - square)
            layer -= rate * momentum / (np.sqrt(square / (1 - 0.995**step)) + 1e-7)
            layer[:-1] *= 1 - rate * DECAY
    print(f"Fitted {len(features):,} examples of {features.shape[1]} features", flush=True)
    layers[0][:-1] /= scale[:, None]
    layers[0][-1] -= mean @ layers[0][:-1]
    return Network(names, layers)


def averaged(networks: Sequence[Network]) -> Network:
    """One network that gives the mean of several. Small ones that were fitted apart err less than a large one."""
    merged: list[F32] = []
    for depth, layers in enumerate(zip(*(network.layers for network in networks), strict=True)):
        if depth == 0:
            merged.append(np.hstack(layers))
        elif depth == len(networks[0].layers) - 1:
            stacked = np.vstack([*(layer[:-1] for layer in layers), sum(layer[-1] for layer in layers)])
            merged.append(stacked / np.float32(len(networks)))
        else:
            own = np.eye(len(layers), dtype=np.float32)
            blocks = sum(np.kron(np.diag(row), layer[:-1]) for row, layer in zip(own, layers, strict=True))
            merged.append(np.vstack([blocks, np.hstack([layer[-1] for layer in layers])]))
    return Network(networks[0].inputs, merged)


def _gradients(layers: list[F32], inputs: F32, targets: F32, weights: F32) -> list[F32]:
    values = [inputs]
    for layer in layers[:-1]:
        values.append(np.maximum(values[-1] @ layer[:-1] + layer[-1], 0))
    error = (logistic(values[-1] @ layers[-1][:-1] + layers[-1][-1]) - targets) * weights
    gradients = []
    for layer, value in zip(reversed(layers), reversed(values), strict=True):
        gradients.append(np.vstack([value.T @ error, error.sum(axis=0)]))
        if value is not inputs:
            error = error @ layer[:-1].T * (value > 0)
    return gradients[::-1]
