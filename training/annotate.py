"""Have two open segmenters cut a text: python annotate.py CTB8_FOLDER TEXT OUT.npz [TEXT OUT.npz]...

They are pkuseg with its CTB8 model, which cuts finely, and Baidu's LAC, which cuts coarsely and tags. This
script runs in the teachers' own environment, so it imports neither taoci nor the rest of this package.
"""

import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

LINES_AT_ONCE = 100


def load_lac() -> Any:
    paddle: Any = import_module("paddle")
    # LAC imports Paddle's core under its former name.
    paddle.fluid = sys.modules["paddle.fluid"] = paddle.base
    sys.modules["paddle.fluid.core"] = paddle.base.core
    return import_module("LAC").LAC(mode="lac")


def starts(words: list[str]) -> list[bool]:
    return [i == 0 for word in words for i in range(len(word))]


def annotate(lines: list[str], fine: Any, coarse: Any) -> dict[str, list[Any]]:
    """Four columns, with a value for each character. The text comes out in Simplified script."""
    simplify = import_module("opencc").OpenCC("tw2s").convert
    columns: dict[str, list[Any]] = {"chars": [], "fine": [], "coarse": [], "tags": []}
    for at in range(0, len(lines), LINES_AT_ONCE):
        # In Simplified text the conversion would take 著 for 着, and 么 for 幺.
        batch = [
            simple if sum(map(str.__ne__, line, simple := simplify(line))) > 0.08 * len(line) else line
            for line in lines[at : at + LINES_AT_ONCE]
        ]
        # pkuseg drops white space, which would shift its cuts.
        solid = [line.replace(" ", "，") for line in batch]
        for line, plain, (words, tags) in zip(batch, solid, coarse.run(solid), strict=True):
            fine_starts = starts(fine.cut(plain))
            if len(fine_starts) == len(line) == sum(map(len, words)):
                columns["chars"] += map(ord, line + "\n")
                columns["fine"] += [*fine_starts, True]
                columns["coarse"] += [*starts(words), True]
                columns["tags"] += [tag for word, tag in zip(words, tags, strict=True) for _ in word] + ["w"]
    return columns


def main(ctb8: str, *paths: str) -> None:
    # By default pkuseg adds its own dictionary, which holds most of the words that we test on.
    fine, coarse = import_module("spacy_pkuseg").pkuseg(ctb8, user_dict=None), load_lac()
    for text, out in zip(paths[::2], paths[1::2], strict=True):
        columns: dict[str, Any] = annotate(Path(text).read_text("utf-8").splitlines(), fine, coarse)
        unfinished = Path(out).with_suffix(".part.npz")
        np.savez_compressed(unfinished, **columns)
        unfinished.replace(out)
        print(f"{Path(text).stem}: {len(columns['chars']):,} characters annotated", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
