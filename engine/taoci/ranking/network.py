"""The model: two small neural networks with named inputs, and the tables that their inputs draw on."""

from collections.abc import Iterator
from itertools import count, takewhile, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from taoci.errors import TaociError
from taoci.runtime.arrays import F32, U8, U32, Array
from taoci.runtime.kernels import inlined, kernel
from taoci.text.choices import KINDS

# The columns of a network's answer.
WORD, WHOLE = range(2)
KIND = slice(2, 2 + len(KINDS))
_COLUMNS = 1024

Features = Iterator[tuple[str, Array]]  # each a column, or several, with a row for each string


def table_of(features: Features) -> tuple[tuple[str, ...], F32]:
    """Each feature's name with its width, and all of them as a matrix with a column for each string."""
    blocks = {name: np.atleast_2d(columns.T) for name, columns in features}
    matrix = np.concatenate(list(blocks.values()), dtype=np.float32, casting="unsafe")
    return tuple(f"{name}:{len(block)}" for name, block in blocks.items()), np.ascontiguousarray(matrix)


class Network(NamedTuple):
    inputs: tuple[str, ...]
    layers: list[F32]  # each a matrix with a row for each input, and then a row of biases

    def logits(self, features: Features) -> F32:
        names, values = table_of(features)
        for given, trained in zip_longest(names, self.inputs) if names != self.inputs else ():
            if given != trained:
                raise TaociError(f"The model was trained on the input {trained}, and is given {given}. Train it again.")
        for layer in self.layers:
            inputs, values = values, np.empty((layer.shape[1], values.shape[1]), np.float32)
            _apply_layer(inputs, layer, values)
            if layer is not self.layers[-1]:
                np.maximum(values, 0, out=values)
        return values.T


class Knowledge(NamedTuple):
    """Tables that training counted from open text and from CC-CEDICT."""

    # With a row for each character, by `Dictionary.places_of`:
    inside: F32  # how it is used within words
    in_headwords: F32  # what sorts of CC-CEDICT's headwords hold it
    before: F32  # what it tells of the word that follows it
    after: F32  # and of the word that it follows
    # The same for two characters, by `features.pair_rows`:
    pair_before: F32
    pair_after: F32
    words: F32  # how a word is used, by its token in `Cut.tokens`
    # How the model-labelled strings that start or end with each word, or character, were labelled: [2, rows, labels]
    labels_by_word: F32
    labels_by_character: F32
    # Sets of strings, each as the sorted top halves of their hashes, and a table with a row for each string:
    labelled: U32  # the model-labelled strings of the open texts
    labels: U8  # in how many texts it was a word, a phrase, a fragment, a person, a place, an organization, a noun
    everyday: U32  # strings that are common in any kind of text
    everyday_use: U8  # in how many texts, and how often as a word
    headwords: U32  # CC-CEDICT's
    headword_sorts: U8  # whether it is a common word, a proper noun, a person, a place, an organization


class Model(NamedTuple):
    first: Network  # sifts the candidates by their figures
    second: Network  # judges each of the rest by its spelling and its surroundings
    knowledge: Knowledge

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = self.knowledge._asdict()
        for name, network in (("first", self.first), ("second", self.second)):
            arrays |= {f"{name}{depth}": layer for depth, layer in enumerate(network.layers)}
            arrays[f"{name}_inputs"] = np.array(network.inputs)
        np.savez_compressed(
            path, **{key: a.astype(np.float16) if a.dtype.kind == "f" else a for key, a in arrays.items()}
        )

    @classmethod
    def load(cls, path: Path) -> "Model":
        with np.load(path) as file:
            arrays = {key: a.astype(np.float32) if a.dtype.kind == "f" else a for key, a in file.items()}

        def network(name: str) -> Network:
            keys = takewhile(arrays.__contains__, (f"{name}{depth}" for depth in count()))
            return Network(tuple(arrays[f"{name}_inputs"].tolist()), [arrays[key] for key in keys])

        return cls(
            network("first"),
            network("second"),
            Knowledge(*(arrays[name] for name in Knowledge._fields)),
        )


def logistic(logits: F32) -> F32:
    probabilities: F32 = 1 / (1 + np.exp(-np.clip(logits, -30, 30)))
    return probabilities


def softmax(logits: F32) -> F32:
    weights: F32 = np.exp(logits - logits.max(axis=1, keepdims=True))
    weights /= weights.sum(axis=1, keepdims=True)
    return weights


@kernel
def _apply_layer(inputs: F32, layer: F32, outputs: F32) -> None:
    """A matrix product, with a column for each string. BLAS would start threads, and round by the slice's size."""
    last = len(inputs) - 1
    for start in range(0, inputs.shape[1], _COLUMNS):
        columns = slice(start, start + _COLUMNS)
        for j in range(len(outputs)):
            outputs[j, columns] = layer[-1, j]
        for i in range(0, len(inputs), 4):  # four inputs and two outputs at a time, for fewer loads and stores
            a, b = inputs[i, columns], inputs[min(i + 1, last), columns]
            c, d = inputs[min(i + 2, last), columns], inputs[min(i + 3, last), columns]
            for j in range(0, len(outputs), 2):
                v, w = _weights(layer, i, j), _weights(layer, i, j + 1)
                # A layer of several merged networks is mostly zeros.
                if not (v[0] or v[1] or v[2] or v[3] or w[0] or w[1] or w[2] or w[3]):
                    continue
                one, other = outputs[j, columns], outputs[min(j + 1, len(outputs) - 1), columns]
                for n in range(len(one)):
                    x = a[n], b[n], c[n], d[n]
                    one[n] += (v[0] * x[0] + v[1] * x[1]) + (v[2] * x[2] + v[3] * x[3])
                    other[n] += (w[0] * x[0] + w[1] * x[1]) + (w[2] * x[2] + w[3] * x[3])


@inlined
def _weights(layer: F32, i: int, j: int) -> tuple[np.float32, ...]:
    return _weight(layer, i, j), _weight(layer, i + 1, j), _weight(layer, i + 2, j), _weight(layer, i + 3, j)


@inlined
def _weight(layer: F32, row: int, column: int) -> np.float32:
    return np.float32(layer[row, column] if row < len(layer) - 1 and column < layer.shape[1] else 0)
