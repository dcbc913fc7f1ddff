"""taoci's segmenter beside jieba, rjieba, THULAC and pkuseg: how rightly each cuts, and how fast.

A gold file is UTF-8 text with spaces between its words. The corpus is for timing.
"""

import json
import re
import shutil
import statistics
import sys
from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path

import harness
import peers
from corpus import text_files
from harness import Bench
from measure import Measurement, run, taoci
from quality_grader import Gold

REQUIREMENTS = ("jieba==0.42.1", "rjieba==0.2.2", "thulac==0.2.2", "spacy-pkuseg==1.0.2")
PEER = Path(__file__).with_name("cutting_peer.py")
SLOW_SAMPLE = 1_000_000  # bytes, for the peers that would take many minutes on the corpus


def grade(gold_text: str, cut_text: str, new: set[str]) -> tuple[float, float, float]:
    """F1, the share of the words that straddle, and the recall of new words, as percentages."""
    gold, cut = gold_text.split(), cut_text.split()
    assert "".join(gold) == "".join(cut)
    theirs, ours = (list(pairwise(accumulate(map(len, words), initial=0))) for words in (gold, cut))
    edges, found = {0, *(stop for _, stop in theirs)}, set(ours)
    straddling = sum(
        not edges >= {start, stop} and not edges.isdisjoint(range(start + 1, stop)) for start, stop in ours
    )
    recall = statistics.mean([span in found for word, span in zip(gold, theirs, strict=True) if word in new] or [0])
    return 200 * len(found.intersection(theirs)) / (len(ours) + len(theirs)), 100 * straddling / len(ours), 100 * recall


def peer(bench: Bench, *arguments: object) -> Measurement:
    folder = bench.options.peers
    return run([peers.peer_python(folder, REQUIREMENTS), PEER, *arguments], env={"CTB8": str(peers.ctb8_model(folder))})


def quality(bench: Bench) -> None:
    raw, out = bench.work / "raw.txt", bench.work / "cut.txt"
    ours = partial(taoci, "cut", raw, "--grain", "fine", "--join", "none", "-o", out)
    cutters = {"taoci": ours, "taoci --general": partial(ours, "--general")}
    cutters |= {name: partial(peer, bench, "cut", name, out, raw) for name in ("jieba", "rjieba", "thulac", "pkuseg")}
    for path in bench.options.gold:
        raw.write_text(re.sub(r"[^\S\n]", "", gold := path.read_text("utf-8")), "utf-8")
        words = Gold(gold)
        for name, cut in cutters.items():
            out.unlink(missing_ok=True)
            took = cut()
            note = "F1 {:.1f}, straddling {:.2f}%, new words {:.1f}%".format(
                *grade(gold, out.read_text("utf-8"), words.targets - words.known)
            )
            bench.record(f"{path.name}: {name}", took, note)


def speed(bench: Bench) -> None:
    """From file to file, start-up included. taoci's index is built and scored beforehand."""
    store, out, files = bench.store(), bench.work / "cut.txt", text_files(bench.corpus)
    taoci("cut", harness.SAMPLE, "--index", store)

    def ours(jobs: int) -> Measurement:
        out.unlink(missing_ok=True)
        return taoci("cut", *bench.corpus, "--index", store, "--jobs", jobs, "-o", out)

    rust, *both = bench.in_turns(partial(peer, bench, "cut", "rjieba", out, *files), partial(ours, 1), partial(ours, 2))
    bench.record("rjieba", rust, f"{bench.size / rust.seconds / 1e6:.1f} MB/s")
    for jobs, took in enumerate(both, 1):
        note = f"{bench.size / took.seconds / 1e6:.1f} MB/s, {rust.seconds / took.seconds:.2f}× rjieba"
        bench.record(f"taoci cut --jobs {jobs}", took, note)


def slow_peers(bench: Bench) -> None:
    sample = bench.work / "sample.txt"
    with sample.open("wb") as text:
        for file in text_files(bench.corpus):
            if text.tell() < SLOW_SAMPLE:
                with file.open("rb") as source:
                    shutil.copyfileobj(source, text)
    for name in ("jieba", "thulac", "pkuseg"):
        took = peer(bench, "cut", name, bench.work / "cut.txt", sample)
        bench.record(name, took, f"{sample.stat().st_size / float(took.output) / 1e6:.2f} MB/s, less its start-up")


def one_sentence(bench: Bench) -> None:
    """A new process imports the library, loads it, and cuts a sentence; and then cuts it many times more."""
    saved = bench.work / "segmenter"
    run([sys.executable, "-c", f"import taoci; taoci.Index({str(bench.store())!r}).segmenter().save({str(saved)!r})"])
    attempts = (
        partial(run, [sys.executable, PEER, "sentence", "taoci", saved]),
        partial(peer, bench, "sentence", "jieba"),
    )
    for attempt in attempts:
        attempt()  # both fill a cache on their first run
    rounds = [[json.loads(attempt().output) for attempt in attempts] for _ in range(max(bench.options.runs, 5))]
    for name, runs in zip(("taoci", "jieba"), zip(*rounds, strict=True), strict=True):
        load, each = map(statistics.median, zip(*runs, strict=True))
        bench.record(f"{name}: load", Measurement(load), f"then {each * 1e6:.1f} µs a sentence")


if __name__ == "__main__":
    parser = harness.options_parser(__doc__)
    parser.add_argument("--gold", nargs="+", type=Path, default=[], help="segmented texts, for the part `quality`")
    peers.add_peers_option(parser)
    harness.main(parser, [quality, speed, slow_peers, one_sentence])
