"""Times likeness, uses and the concordance on a scored index. It empties the index's folder `derived` first.

python benchmarks/glossary.py novels.idx
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import measure
import taoci


def report(name: str, measured: measure.Measurement) -> None:
    memory = f"{measured.peak_memory / 2**20:.0f} MiB" if measured.peak_memory else ""
    cpu = f"{measured.cpu_seconds:.2f} s" if measured.cpu_seconds else ""
    print(f"| {name} | {measured.seconds:.2f} s | {cpu} | {memory} |", flush=True)


def first_line(store: str, word: str) -> float:
    start = time.perf_counter()
    with subprocess.Popen([measure.TAOCI, "concordance", store, word], stdout=subprocess.PIPE) as process:
        process.stdout.readline()  # the header
        process.stdout.readline()
        seconds = time.perf_counter() - start
        process.stdout.close()
    return seconds


def main(store: str) -> None:
    with taoci.Index(store) as index, tempfile.TemporaryDirectory() as folder:
        words = list(index.words(sort="count"))
        examples = [word.word for word in words if word.kind == "place"][100:120]
        (like := Path(folder) / "like.txt").write_text("\n".join(examples), "utf-8")
        taoci.discover(Path(__file__).parents[1] / "samples" / "island.txt", like=["苔灯"], columns="uses")  # compiles
        shutil.rmtree(Path(store) / "derived", ignore_errors=True)
        print("| Work | Time | CPU | Peak memory |\n|---|--:|--:|--:|")
        for name, options in [("--like", ["--like", like]), ("--sort uses", ["--sort", "uses"])]:
            report(f"`words {name}`, the first time", measure.taoci("words", store, *options, "--top", 100))
            later = (measure.taoci("words", store, *options, "--top", 100) for _ in range(3))
            report(f"`words {name}`, later", measure.median(later))
        likeness, rejected = index.glossary().likeness(), [word.word for word in words[5000:5100]]
        report("One fit", measure.median(measure.call(likeness.fit, examples, rejected) for _ in range(5)))
    common = min(words, key=lambda word: abs(word.count - 10_000))
    report(f"A concordance of {common.count:,} lines", measure.taoci("concordance", store, common.word))
    waits = [first_line(store, word.word) for word in words[:: len(words) // 20]]
    report("A concordance's first line, median", measure.Measurement(statistics.median(waits)))
    report(f"A concordance's first line, worst of {len(waits)} words", measure.Measurement(max(waits)))


if __name__ == "__main__":
    main(sys.argv[1])
