"""One job of one segmenter, for cutting.py: `cut NAME OUTPUT FILE...` or `sentence NAME [SAVED]`."""

import json
import os
import sys
import time
import timeit
from collections.abc import Callable
from contextlib import redirect_stdout
from importlib import import_module

SENTENCE = "他们在图书馆里研究生命的起源，直到深夜。"


def load(name: str, saved: str = "") -> Callable[[str], list[str]]:
    if name == "taoci":
        return import_module("taoci").Segmenter.load(saved).cut
    if name == "pkuseg":
        return import_module("spacy_pkuseg").pkuseg(os.environ["CTB8"]).cut
    if name == "thulac":
        with redirect_stdout(sys.stderr):
            model = import_module("thulac").thulac(seg_only=True)
        return lambda line: model.cut(line, text=True).split()
    return import_module("jieba").lcut if name == "jieba" else import_module("rjieba").cut


def cut(name: str, output: str, *files: str) -> float:
    """Returns the seconds, less those of loading."""
    (words_of := load(name))(SENTENCE)
    start = time.perf_counter()
    with open(output, "w", encoding="utf-8") as out:
        for file in files:
            with open(file, encoding="utf-8", errors="replace") as lines:
                out.writelines(" ".join(words_of(line.rstrip("\n"))) + "\n" for line in lines)
    return time.perf_counter() - start


def sentence(*which: str) -> tuple[float, float]:
    start = time.perf_counter()
    (words_of := load(*which))(SENTENCE)
    return time.perf_counter() - start, timeit.timeit(lambda: words_of(SENTENCE), number=3000) / 3000


if __name__ == "__main__":
    print(json.dumps({"cut": cut, "sentence": sentence}[sys.argv[1]](*sys.argv[2:])))
