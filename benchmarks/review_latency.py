"""Time the requests behind the review page's sliders, search, details, decisions and orders, on a real server.

python benchmarks/review_latency.py corpus.idx
python benchmarks/review_latency.py corpus.idx --listed 1000000

It works on a linked copy, so the index and its decisions are left as they were. --listed pads the table in
memory with made-up terms of up to 24 characters, which take the figures of real listed words; only real words
are selected.
"""

import argparse
import http.client
import json
import multiprocessing
import os
import random
import re
import shutil
import statistics
import sys
import tempfile
import threading
import time
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from urllib.parse import urlencode

import numpy as np

import taoci
from taoci_cli.review import tables
from taoci_cli.review.app import create_app
from taoci_cli.review.candidates import Candidates
from taoci_cli.review.glossaries import Glossaries
from taoci_cli.review.likeness import Learner
from taoci_cli.review.loader import Loader, ProgressRelay
from taoci_cli.review.server import listen, serve
from taoci_cli.review.view import Scope

WIDTH = 24
TOKEN = "benchmark"


def padded(page: dict, listed: int) -> dict:
    chance = np.random.default_rng(0)
    real = np.flatnonzero(page["score"] >= taoci.DEFAULT_MIN_SCORE)
    models = chance.choice(real, max(listed - len(real), 0) * 1001 // 1000)  # A few will be drawn twice.
    points = chance.integers(0x4E00, 0x5E00, (len(models), WIDTH), np.uint32)
    points[np.arange(WIDTH) >= (2 + chance.geometric(0.4, len(models)))[:, None]] = 0
    words, rows = np.unique(np.concatenate([page["word"], points.view(f"U{WIDTH}")[:, 0]]), return_index=True)
    rows = np.concatenate([np.arange(len(page["word"])), models])[rows]
    return {name: column[rows] for name, column in page.items()} | {"word": words}


class PaddedLearner(Learner):
    """Gives each made-up word a real word's likeness, so that a reordering moves every row."""

    def __init__(self, likeness: taoci.Likeness, *rest: object) -> None:
        super().__init__(likeness, *rest)
        made_up = self._vector_rows < 0
        self._vector_rows[made_up] = np.random.default_rng(0).integers(len(likeness.words), size=made_up.sum())
        print(f"Likeness is fitted over {len(likeness.words):,} real words", file=sys.__stdout__, flush=True)


def run_server(store: Path, listed: int | None, pipe: Connection) -> None:
    if listed:
        tables.Candidates = lambda page, *rest: Candidates(padded(page, listed), *rest)
        tables.Learner = PaddedLearner
    sys.stdout = sys.stderr = open(os.devnull, "w")  # noqa: SIM115
    relay = ProgressRelay()
    with taoci.Index(store, progress=relay) as index, listen(0) as listener:
        app = create_app(Loader(index, relay, Scope(), None), Glossaries(store, ()), {}, TOKEN)
        app.add_url_rule("/api/cpu", view_func=lambda: {"seconds": time.process_time()})
        pipe.send((listener.getsockname()[1], [word.word for word in index.words(top=100_000)]))
        serve(app, listener, TOKEN, browser=False)


class Page:
    """Asks what the page asks, and keeps each action's time by the clock and in the server's CPU."""

    def __init__(self, port: int) -> None:
        self._connection = http.client.HTTPConnection("127.0.0.1", port)
        self.milliseconds: dict[str, list[tuple[float, float]]] = {}
        self.name = ""

    def ask(self, path: str, action: str | None = None, body: object = None, **parameters: object) -> dict:
        cpu = self.ask("cpu")["seconds"] if action else 0
        start = time.perf_counter()
        headers = {"X-Taoci-Token": TOKEN, "Content-Type": "application/json"}
        method, data = ("GET", None) if body is None else ("POST", json.dumps(body))
        self._connection.request(method, f"/api/{path}?{urlencode(parameters)}", data, headers)
        response = self._connection.getresponse()
        answer = json.load(response)
        if response.status != 200:
            sys.exit(str(answer))
        if action:
            self.note(action, start, cpu)
        return answer

    def list(self, action: str | None, near: list[str], **view: object) -> dict:
        request = {"view": view, "near": near, "replaces": self.name}
        while "loading" in (answer := self.ask("list", action, request)):
            time.sleep(0.1)
        self.name = answer["list"]
        return answer

    def concordance(self, word: str) -> None:
        """The first answer must show something. The page then asks again until it has the first 100 lines."""
        cpu, start = self.ask("cpu")["seconds"], time.perf_counter()
        answer = self.ask("concordance", "The start of its concordance", string=word, end=100)
        assert answer["lines"] or answer["ahead"], word
        while answer["is_searching"]:
            answer = self.ask("concordance", string=word, end=100)
        self.note("Its first 100 lines, all found", start, cpu)

    def note(self, action: str, start: float, cpu: float) -> None:
        seconds = time.perf_counter() - start, self.ask("cpu")["seconds"] - cpu
        self.milliseconds.setdefault(action, []).append((1000 * seconds[0], 1000 * seconds[1]))

    def word_at(self, place: int, action: str | None = None) -> str:
        return self.ask("rows", action, list=self.name, page=place // 200)["rows"][place % 200]["word"]


def exercise(page: Page, words: list[str], moves: int) -> None:
    chance, cut = random.Random(0), taoci.DEFAULT_MIN_SCORE
    first = page.list(None, [], min_score=cut)
    print(f"{first['total']:,} listed words of {first['candidates']:,} in memory\n")

    def position(name: str) -> float:
        # Low values leave the longest lists, which cost the most.
        low, high = first["ranges"][name]
        value = low + (high - low) * chance.random() ** 3
        # A score of 0 asks for another table, of every candidate, which is a scoring pass and no slider's move.
        return round(value) if name == "count" else max(round(value, 2), 0.01)

    def decide_range(size: int, action: str | None) -> str:
        start = chance.randrange(max(first["total"] - size, 1))
        ends = [page.word_at(start), page.word_at(min(start + size, first["total"]) - 1)]
        return page.ask("decision", action, {"list": page.name, "ends": ends, "decision": "accepted"})["step"]

    decide_range(first["total"] // 20, None)  # A review that is well under way.
    for _ in range(moves):
        word, *near = chance.sample(words, 51)
        for name in first["ranges"]:
            page.list(f"Slider: {name}", near, **{"min_score": cut, f"min_{name}": position(name)})
        every = {f"min_{name}": position(name) for name in first["ranges"]}
        page.list("All sliders, undecided new words, by PMI", near, new=True, sort="pmi", show="undecided", **every)
        page.list("Search", [word[:1]], min_score=cut, search=word[:1])
        page.list(None, [], min_score=cut)
        page.word_at(chance.randrange(first["total"]), "Scrolling to any place")
        page.ask("place", "Finding a word's place", list=page.name, word=word)
        page.ask("details", "Selecting a word", string=word)
        page.ask("examples", "Its examples", string=word)
        page.ask("decision", "Deciding it", {"word": word, "decision": "rejected"})
        page.ask("decision", "Correcting its kind", {"word": word, "kind": "place"})
        page.concordance(word)
        page.ask("undo", "Undoing that range", {}, step=decide_range(1000, "Deciding a range of 1,000"))

    for sort in ("uses", "key", "likeness"):
        start = time.perf_counter()
        page.list(None, [], min_score=cut, sort=sort)
        print(f"The first list by {sort} took {time.perf_counter() - start:.1f} s")
    page.ask("forms", string=words[0])
    for word in chance.sample(words, moves):
        page.ask("forms", "Its forms", string=word)
        page.list("Ordering by uses", [], min_score=cut, sort="uses")
        version = page.ask("state")["version"]
        page.list("More like this", [], min_score=cut, sort="likeness", like=[word, version])
    page.list(None, [], min_score=cut, sort="likeness")
    before = ""
    for place, word in enumerate(chance.sample(words, moves)):
        page.ask("decision", None, {"word": word, "decision": chance.choice(["accepted", "rejected"])})
        answer = page.ask("reorder", "Reordering by likeness", {}, list=page.name, after=place, replaces=before)
        before, page.name = page.name, answer["list"]


def watch_memory(pid: int, kilobytes: list[int]) -> None:
    """Samples RssAnon, on Linux, until the process ends."""
    with suppress(OSError):
        while found := re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{pid}/status").read_text()):
            kilobytes.append(int(found[1]))
            time.sleep(0.05)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("store", type=Path, help="an index, best one that is scored")
    parser.add_argument("--listed", type=int, help="pad the list to this many words")
    parser.add_argument("--moves", type=int, default=30, help="times to try each action")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.store.absolute().parent) as folder:
        copy = shutil.copytree(options.store, Path(folder, "index"), ignore=shutil.ignore_patterns("data", "review"))
        shutil.copytree(options.store / "data", copy / "data", copy_function=os.link)
        ours, theirs = multiprocessing.Pipe()
        server = multiprocessing.Process(target=run_server, args=(copy, options.listed, theirs))
        start = time.perf_counter()
        server.start()
        theirs.close()
        try:
            port, words = ours.recv()
            print(f"Ready in {time.perf_counter() - start:.1f} s")
            threading.Thread(target=watch_memory, args=(server.pid, memory := []), daemon=True).start()
            exercise(page := Page(port), words, options.moves)
            print(f"The server's peak memory: {max(memory, default=0) >> 10} MiB")
        finally:
            server.terminate()
            server.join()
    print("\n| Action | Median | Slowest | Median CPU |\n|---|--:|--:|--:|")
    for action, times in page.milliseconds.items():
        clock, cpu = zip(*times, strict=True)
        print(
            f"| {action} | {statistics.median(clock):.0f} ms | {max(clock):.0f} ms | {statistics.median(cpu):.0f} ms |"
        )


if __name__ == "__main__":
    main()
