"""What an exported dictionary does to the real program that loads it, and how quickly a million words are written.

A gold file is UTF-8 text with spaces between its words. A token straddles if it crosses a boundary between gold words
and starts or ends inside one.
"""

import argparse
import gzip
import io
import re
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import accumulate, pairwise
from pathlib import Path

import jieba
import numpy as np

import librime
import taoci
from taoci.export import Corpus, render

TYPED, COMMON, CANDIDATES = 5000, 10_000, 20


def spans(words: Iterable[str]) -> set[tuple[int, int]]:
    return set(pairwise(accumulate(map(len, words), initial=0)))


def grade(cut: Callable[[str], list[str]], gold: list[list[str]]) -> tuple[float, int]:
    """F1 in points, and the number of tokens that straddle."""
    hits = tokens = straddling = 0
    for words in gold:
        wanted, found = spans(words), spans(cut("".join(words)))
        edges = {edge for span in wanted for edge in span}
        hits += len(wanted & found)
        tokens += len(wanted) + len(found)
        straddling += sum(
            not edges >= {start, end} and not edges.isdisjoint(range(start + 1, end)) for start, end in found
        )
    return 200 * hits / tokens, straddling


def jieba_with(dictionary: bytes) -> Callable[[str], list[str]]:
    tokenizer = jieba.Tokenizer()
    tokenizer.load_userdict(io.BytesIO(dictionary))
    return tokenizer.lcut


def segmenting(options: argparse.Namespace) -> None:
    print("| Text | Dictionary | Entries | F1 | Change | Straddling | Change |\n|---|---|--:|--:|--:|--:|--:|")
    for path in options.gold:
        gold = [line.split() for line in path.read_text("utf-8-sig").splitlines()]
        f1, straddling = grade(jieba_with(b""), gold[:: options.every])
        print(f"| {path.name} | none | | {f1:.2f} | | {straddling:,} | |")
        with taoci.Index.temporary() as index:
            index.add_texts(map("".join, gold))
            for grain in ("fine", "coarse"):
                dictionary = b"".join(index.words(new=not options.all_words, grain=grain).render("jieba"))
                ours, crossing = grade(jieba_with(dictionary), gold[:: options.every])
                figures = f"{ours:.2f} | {ours - f1:+.2f} | {crossing:,} | {crossing / straddling - 1:+.0%}"
                print(f"| | {grain} | {len(dictionary.splitlines()):,} | {figures} |", flush=True)


def usual_readings(cedict: Path) -> dict[str, set[str]]:
    readings = defaultdict(set)
    with (gzip.open if cedict.suffix == ".gz" else open)(cedict, "rt", encoding="utf-8") as lines:
        for entry in filter(None, map(re.compile(r"([一-鿿]+) (\S+) \[(.*?)\]").match, lines)):
            reading = re.sub(r"\br\b", "er", re.sub(r"\d", "", entry[3].lower()).replace("u:", "v"))
            readings[entry[1]].add(reading)
            readings[entry[2]].add(reading)
    return readings


def typing(options: argparse.Namespace) -> None:
    """Words are typed as CC-CEDICT reads them, so only those that it holds can be graded."""
    readings = usual_readings(options.cedict)
    preset = [line.split("\t") for line in (librime.SHARED / "essay.txt").read_text("utf-8").splitlines()]
    common = [word for word, _ in sorted(preset, key=lambda row: -int(row[1])) if len(word) > 1][:COMMON]
    codes = sorted({reading for word in common for reading in readings.get(word, ())})

    def first_places(keyboard: librime.Keyboard) -> dict[tuple[bool, str], list[str]]:
        first = {}
        for simplified in (False, True):
            keyboard.simplify(simplified)
            first |= {(simplified, code): keyboard.candidates(code, 1) for code in codes}
        return first

    def can_type(keyboard: librime.Keyboard, word: str) -> bool:
        for simplified in (False, True):
            keyboard.simplify(simplified)
            if any(word in keyboard.candidates(code, CANDIDATES) for code in readings[word]):
                return True
        return False

    with tempfile.TemporaryDirectory() as plain, librime.keyboard(Path(plain)) as keyboard:
        before = first_places(keyboard)
    for path in options.text:
        with tempfile.TemporaryDirectory() as user:
            words = taoci.discover(path)
            words.export(Path(user, "taoci.dict.yaml"))
            graded = [word.word for word in words if word.word in readings][:TYPED]
            with librime.keyboard(Path(user)) as keyboard:
                after = first_places(keyboard)
                missed = [word for word in graded if not can_type(keyboard, word)]
        dropped = [(code, *before[code], *after[code]) for code in before if before[code] != after[code]]
        print(f"{path.name}: {len(words):,} words. Of {len(graded):,}, {len(missed)} cannot be typed: {missed[:10]}")
        print(
            f"  Of {len(codes):,} common spellings, in each script, {len(dropped)} change first place: {dropped[:20]}"
        )


def speed(options: argparse.Namespace) -> None:
    """A million strings of two to six characters from the first text, with a trial on it."""
    text = taoci.fold(options.text[0].read_text("utf-8"))
    han = re.sub("[^一-鿕]", "", text)
    rng = np.random.default_rng(1)
    starts, lengths = rng.integers(len(han) - 6, size=3_000_000).tolist(), rng.integers(2, 7, 3_000_000).tolist()
    words = np.array(
        list(dict.fromkeys(han[at : at + size] for at, size in zip(starts, lengths, strict=True)))[:1_000_000]
    )
    figures = dict.fromkeys(("pmi", "left_entropy", "right_entropy", "score"), rng.random(len(words)))
    page = {"word": words, "count": rng.integers(5, 500, len(words)), **figures, "kind": np.full(len(words), "noun")}
    corpus = Corpus(len(text), lambda: text[:1_000_000])
    for format in (name for name in taoci.FORMATS if name != "synonyms"):  # these words have no other forms
        list(render([{name: column[:10] for name, column in page.items()}], format, corpus=Corpus(1)))  # compile
        start = time.process_time()
        size = sum(map(len, render([page], format, corpus=corpus)))
        print(f"{format}: {len(words):,} words, {size / 1e6:.0f} MB, {time.process_time() - start:.2f} s of one core")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gold", nargs="+", type=Path, default=[], help="grade jieba on these")
    parser.add_argument("--every", type=int, default=1, help="grade only one line in this many")
    parser.add_argument("--all-words", action="store_true", help="export the general dictionary's words too")
    parser.add_argument("--text", nargs="+", type=Path, default=[], help="UTF-8 files, for --cedict and --speed")
    parser.add_argument("--cedict", type=Path, help="type each text's words in librime, as this CC-CEDICT reads them")
    parser.add_argument("--speed", action="store_true", help="write a million words in each format")
    options = parser.parse_args()
    jieba.setLogLevel("ERROR")
    for wanted, part in ((options.gold, segmenting), (options.cedict, typing), (options.speed, speed)):
        if wanted:
            part(options)


if __name__ == "__main__":
    main()
