"""The life of one large index: every command in turn. Make the corpus with grow.py."""

import json
import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import harness
import measure
import taoci
from corpus import commonest_strings, text_files
from harness import Bench, time_text
from measure import Measurement

PLANTED_WORD, PLANTINGS = "萤绒藓", 30
BATCH = "tonight"
INTERRUPT_AT = 0.8  # of the time that a whole run takes


def index(bench: Bench) -> None:
    record_rate(bench, "taoci index", bench.repeated(bench.index_afresh))


def score(bench: Bench) -> None:
    if info(bench).scores_current:  # an earlier run has left nothing to do
        bench.index_afresh()
    scored = bench.heavy("score", bench.store())
    times = scored.seconds / bench.earlier("taoci index", index).seconds
    bench.record("taoci score", scored, f"{times:.2f} × indexing; disk {scored.final_disk / bench.size:.3f} × the text")


def words(bench: Bench) -> None:
    store = bench.store()
    bench.heavy("score", store)
    for thresholds in ("--min-score 0.7", "--new", "--new --sort count", "--min-pmi 5 --min-entropy 1.2"):
        options = f"--top 1000 {thresholds}"
        listed = bench.repeated(lambda o=options: measure.taoci("words", store, *o.split()), at_least=3)
        bench.record(f"taoci words {options}", listed)
    for form in ("jieba", "tsv"):
        exported = bench.heavy("words", store, "--format", form, "-o", bench.work / f"all.{form}")
        lines = (bench.work / f"all.{form}").read_bytes().count(b"\n")
        bench.record(f"taoci words --format {form} -o", exported, f"{lines:,} lines")


def query(bench: Bench) -> None:
    store = bench.store()
    (character,) = commonest_strings(bench.corpus, 1, 1)
    listed = json.loads(bench.heavy("words", store, "--top", 1, "--format", "jsonl").output)["word"]
    term = json.loads(bench.heavy("words", store, "--top", 1, "--min-len", 8, "--format", "jsonl").output)["word"]
    bench.record("taoci query, an unlisted literal", measure.taoci("query", store, f"{listed}，", "--format", "jsonl"))
    for kind, string in (("a listed word", listed), ("a long term", term), ("the commonest character", character)):
        for form in ("jsonl", "table"):
            command = ("query", store, string, "--format", form)
            answered = bench.repeated(lambda c=command: measure.taoci(*c), at_least=5)
            bench.record(f"taoci query --format {form}, {kind}", answered, string)


def night(bench: Bench) -> None:
    nights_work(bench, "add and export")
    bench.record("taoci words --top 100, after a night", bench.heavy("words", bench.store(), "--top", 100))
    bench.record("taoci score, after a night", bench.heavy("score", bench.store()))


def night_with_removal(bench: Bench) -> None:
    """The oldest files go too, as much text as the night brings. The corpus must be a folder of files."""
    files, room = text_files(bench.corpus), bench.options.addition.stat().st_size
    sizes = accumulate(file.stat().st_size for file in files)
    if oldest := [file for file, size in zip(files, sizes, strict=True) if size <= room]:
        nights_work(bench, "add, remove the oldest and export", oldest)
        bench.heavy("index", bench.store(), *bench.corpus)


def nights_work(bench: Bench, name: str, removed: Sequence[Path] = ()) -> None:
    store = bench.store()
    if BATCH in [batch.name for batch in info(bench).batches]:
        bench.heavy("remove", store, "--batch", BATCH)
    bench.heavy("score", store, "--full")
    addition = planted_addition(bench)
    steps = {"taoci index, an addition": bench.heavy("index", store, addition, "--batch", BATCH)}
    if removed:
        steps["taoci remove, the oldest files"] = bench.heavy("remove", store, *removed)
    export = "--new --format jieba -o"
    steps[f"taoci words {export}"] = bench.heavy("words", store, *export.split(), bench.work / "new.txt")
    for step, measured in steps.items():
        bench.record(step, measured)
    totals = {"seconds": sum, "cpu_seconds": sum, "peak_memory": max, "peak_resident": max, "peak_disk": max}
    whole = replace(measured, **{key: of(getattr(step, key) for step in steps.values()) for key, of in totals.items()})
    alone = bench.repeated(lambda: measure.taoci("discover", addition, "--temp-dir", bench.scratch), at_least=3)
    bench.record("taoci discover, the addition alone", alone, harness.size_text(addition.stat().st_size))
    bench.record(f"A night's work: {name}", whole, f"{whole.seconds / alone.seconds:.2f} × that")


def trends(bench: Bench) -> None:
    found = bench.heavy("trends", with_addition(bench), "--batch", BATCH, "--format", "plain")
    ranked = found.output.split()
    place = (
        f"is number {ranked.index(PLANTED_WORD) + 1:,} of {len(ranked):,}" if PLANTED_WORD in ranked else "is missing"
    )
    bench.record("taoci trends", found, f"the word planted {PLANTINGS} times {place}")


def remove(bench: Bench) -> None:
    bench.record("taoci remove --batch", bench.heavy("remove", with_addition(bench), "--batch", BATCH))


def compact(bench: Bench) -> None:
    record_rate(bench, "taoci compact", bench.heavy("compact", bench.store()))


def check(bench: Bench) -> None:
    record_rate(bench, "taoci check", bench.heavy("check", bench.store()))


def small_memory(bench: Bench) -> None:
    record_rate(bench, "taoci index --memory 512M", bench.index_afresh("--memory", "512M"))
    record_rate(bench, "taoci score --memory 512M", bench.heavy("score", bench.store(), "--memory", "512M"))


def resume(bench: Bench) -> None:
    whole = bench.earlier("taoci index", index).seconds
    delay = INTERRUPT_AT * whole
    stopped = bench.index_afresh(interrupt_after=delay)
    note = f"stopped {time_text(stopped.seconds - delay)} after Ctrl-C"
    bench.record(f"taoci index, interrupted at {INTERRUPT_AT:.0%}", stopped, note)
    resumed = bench.heavy("index", bench.store(), *bench.corpus)
    bench.record("taoci index, resumed", resumed, f"{resumed.seconds / whole:.0%} of a whole run")


def info(bench: Bench) -> "taoci.Info":
    with taoci.Index(bench.store()) as opened:
        return opened.info()


def record_rate(bench: Bench, name: str, measurement: Measurement) -> None:
    bench.record(name, measurement, f"{measurement.seconds / bench.size * 1e9:.1f} s a gigabyte")


def planted_addition(bench: Bench) -> Path:
    lines = bench.options.addition.read_text("utf-8").split("\n")
    draw = random.Random(0)
    for number in draw.sample(range(len(lines)), PLANTINGS):
        place = draw.randint(0, len(lines[number]))
        lines[number] = lines[number][:place] + PLANTED_WORD + lines[number][place:]
    path = bench.work / "addition.txt"
    path.write_text("\n".join(lines), "utf-8")
    return path


def with_addition(bench: Bench) -> Path:
    """The index with tonight's batch in it. If it is there already, nothing is added."""
    bench.heavy("index", bench.store(), planted_addition(bench), "--batch", BATCH)
    return bench.store()


if __name__ == "__main__":
    parser = harness.options_parser(__doc__)
    parser.add_argument("--addition", type=Path, required=True, help="about 20 MB of other text")
    parts = [
        index,
        score,
        words,
        query,
        night,
        night_with_removal,
        trends,
        remove,
        compact,
        check,
        small_memory,
        resume,
    ]
    harness.main(parser, parts)
