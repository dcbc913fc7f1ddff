"""After any history, an index has the figures of one built afresh from the texts that it should hold."""

import html
import os
import random
import re
import shutil
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

import taoci
from conftest import TINY
from reference import Reference, assert_figures, assert_scores, random_text
from taoci.text.characters import fold

PROBES = ["的", "葡萄", "的的的", "号"]
NO_STOPS = str.maketrans("\n\r。！？!?", "，" * 7)
some = st.integers(0, 20)
sizes = st.sampled_from([3, 40, 250])
with_files = precondition(lambda self: self.files)


def whole(parts):
    return "".join(text for _, text in parts)


def as_page(parts):
    return "<meta charset=utf-8>" + "".join(f"\n\n  <p>{html.escape(line)}</p>" for line in whole(parts).split("\n"))


def has_nearly_all(text, other):
    """Leniently, by lines: the index itself cuts long lines into several sentences."""
    return 5 * sum(len(line) for line in other.split("\n") if line not in text) <= len(other)


class History(RuleBasedStateMachine):
    """Real files and a real index, beside a plain model in which a text is a list of (batch, lines)."""

    def __init__(self):
        super().__init__()
        self.root, self.numbers, self.rng = Path(tempfile.mkdtemp()).resolve(), count(), random.Random(0)
        self.folder = self.root / "in"
        self.folder.mkdir()
        (self.root / "link").symlink_to(self.folder)
        (self.folder / "note.txt").write_bytes(b"")
        self.index = taoci.Index(self.root / "index", create=True, jobs=2)
        self.files, self.logs = {}, {}  # on the disk, by name
        self.pages = {}  # copies of files, saved as web pages
        self.fileless = []  # deleted, rotated out, or merged in
        self.deleted = {}  # those of them that were deleted, by name
        self.way = self.folder
        self.batch = self.new_name()

    def new_name(self):
        return f"n{next(self.numbers)}"

    def new_lines(self, size):
        # Every sentence differs from all others, so that it is clear what an edit keeps.
        return [(self.batch, f"{self.new_name()}号{random_text(self.rng, size).translate(NO_STOPS)}\n")]

    def choose(self, pick):
        return sorted(self.files)[pick % len(self.files)]

    def held(self):
        return [*self.files.values(), *self.logs.values(), *self.pages.values(), *self.fileless]

    def copies(self, name, among):
        return sum(whole(parts) == whole(self.files[name]) for parts in among)

    def run(self, **options):
        for name, parts in (self.files | self.logs | self.pages).items():
            path, data = self.folder / name, (as_page if name in self.pages else whole)(parts).encode()
            if not path.exists() or path.read_bytes() != data:
                path.write_bytes(data)
        self.index.add_files([self.way], batch=self.batch, **options)
        self.batch = self.new_name()
        texts, sources = set(map(whole, self.held())), {Path(name).name for name in self.index.sources()}
        living = [whole(parts) for parts in (self.files | self.logs | self.pages).values()]
        # The index may forget a deleted file only for a living one like it. Other moves test when it must.
        for name in self.deleted.keys() - sources:
            parts = self.deleted.pop(name)
            if any(has_nearly_all(text, whole(parts)) for text in living):
                self.fileless = [other for other in self.fileless if other is not parts]
        self.fileless = [
            parts
            for parts in self.fileless
            if not any(text.startswith(whole(parts)) for text in texts - {whole(parts)})
        ]

    def delete_file(self, name):
        os.remove(self.folder / name)
        self.deleted[name] = self.files.pop(name, None) or self.pages.pop(name)
        self.fileless.append(self.deleted[name])

    def long_file(self):
        self.files[name := self.new_name()] = [line for _ in range(20) for line in self.new_lines(4)]
        self.run()
        return name

    def edited(self, parts):
        """Without its shortest line, and with a new one in that place."""
        at = parts.index(min(parts, key=lambda part: len(part[1])))
        return parts[:at] + self.new_lines(3) + parts[at + 1 :]

    @rule()
    def move_and_edit(self):
        os.remove(self.folder / (name := self.long_file()))
        self.files[self.new_name()] = self.edited(self.files.pop(name))
        self.run()

    @rule()
    def edit_and_then_delete_the_backup(self):
        name = self.long_file()
        self.files[backup := f"{name}.bak"] = [(self.batch, whole(self.files[name]))]
        self.run()
        self.files[name] = self.edited(self.files[name])
        self.run()
        self.equals_a_fresh_build()
        os.remove(self.folder / backup)
        del self.files[backup]
        self.run()

    @with_files
    @rule(pick=some)
    def save_as_a_page(self, pick):
        if not self.copies(name := self.choose(pick), self.fileless):
            self.pages[f"{self.new_name()}.html"] = [(self.batch, whole(self.files[name]))]
            self.run()

    @precondition(lambda self: self.pages)
    @rule()
    def delete_a_page(self):
        self.delete_file(min(self.pages))
        self.run()

    @rule(how=st.sampled_from(["score", "words", "words during a write"]))
    def read_and_score(self, how):
        if how == "score":
            self.index.score()
        elif how == "words":
            list(self.index.words())
        else:
            with taoci.Index(self.index.path) as other, ThreadPoolExecutor(1) as reader:
                listing = reader.submit(lambda: list(other.words()))
                self.add(size=40)
                listing.result()

    @rule(size=sizes)
    def add(self, size):
        self.files[self.new_name()] = self.new_lines(size)
        self.run()

    @with_files
    @rule(pick=some)
    def append(self, pick):
        self.files[self.choose(pick)] += self.new_lines(20)
        self.run()

    @with_files
    @rule(pick=some)
    def insert_a_line(self, pick):
        name = self.choose(pick)
        if self.copies(name, (self.files | self.pages).values()) == 1:
            self.fileless = [parts for parts in self.fileless if whole(parts) != whole(self.files[name])]
        self.files[name] = self.new_lines(5) + self.files[name]
        self.run()

    @with_files
    @rule(pick=some)
    def overwrite(self, pick):
        self.files[self.choose(pick)] = self.new_lines(3)
        self.run(replace=True)

    @with_files
    @rule(pick=some, grows=st.booleans())
    def rename(self, pick, grows):
        if self.copies(name := self.choose(pick), self.held()) == 1:
            os.rename(self.folder / name, self.folder / (moved := self.new_name()))
            self.files[moved] = self.files.pop(name) + (self.new_lines(9) if grows else [])
            self.run()

    @with_files
    @rule(pick=some)
    def copy(self, pick):
        if not self.copies(name := self.choose(pick), self.fileless):
            self.files[self.new_name()] = [(self.batch, whole(self.files[name]))]
            self.run()

    @with_files
    @rule(pick=some)
    def delete(self, pick):
        self.delete_file(self.choose(pick))
        self.run()

    @with_files
    @rule(pick=some)
    def delete_a_copy_and_append(self, pick):
        name, copy = self.choose(pick), self.new_name()
        if not self.copies(name, self.fileless):
            self.files[copy] = [(self.batch, whole(self.files[name]))]
            self.run()
            self.delete_file(copy)
            self.append(pick=sorted(self.files).index(name))

    @rule()
    def go_through_the_link_or_back(self):
        self.way = self.root / ("link" if self.way == self.folder else "in")

    @rule(size=sizes, grows=st.booleans())
    def rotate(self, size, grows):
        if grows and "p.log" in self.logs:
            self.logs["p.log"] += self.new_lines(9)
        if "p.log.1" in self.logs and "p.log" in self.logs:
            self.fileless.append(self.logs["p.log.1"])
        if "p.log" in self.logs:
            os.replace(self.folder / "p.log", self.folder / "p.log.1")
            self.logs["p.log.1"] = self.logs["p.log"]
        self.logs["p.log"] = self.new_lines(size)
        self.run()

    @with_files
    @rule(pick=some)
    def remove(self, pick):
        self.index.remove([self.way / (name := self.choose(pick))])
        os.remove(self.folder / name)
        del self.files[name]

    @precondition(held)
    @rule(pick=some)
    def remove_a_batch(self, pick):
        batches = sorted({batch for parts in self.held() for batch, _ in parts})
        self.index.remove(batch=(gone := batches[pick % len(batches)]))
        for parts in self.held():
            parts[:] = [part for part in parts if part[0] != gone]
        self.fileless = list(filter(None, self.fileless))
        for files in (self.files, self.logs, self.pages):
            for name in [name for name, parts in files.items() if not parts]:
                os.remove(self.folder / name)
                del files[name]
        self.run()

    @rule(size=sizes)
    def merge(self, size):
        self.fileless.append(parts := self.new_lines(size))
        with taoci.Index(self.root / self.new_name(), create=True) as other:
            other.add_texts(whole(parts), batch=self.batch)
            self.index.merge([other.path])
        self.batch = self.new_name()

    @rule()
    def compact_and_reopen_elsewhere(self):
        self.index.compact()
        self.index.close()
        self.index = taoci.Index(self.index.path.rename(self.root / self.new_name()), jobs=1)

    @invariant()
    def equals_a_fresh_build(self):
        assert_figures(self.index, Reference(set(map(whole, self.held()))), PROBES)

    @precondition(held)
    @invariant()
    def each_word_of_a_dictionary_is_in_the_text_often_enough(self):
        text, least = fold("".join(set(map(whole, self.held())))), self.index.info().default_min_count
        for word in b"".join(self.index.words().render("plain")).decode().splitlines():
            assert len(re.findall(f"(?={re.escape(word)})", text)) >= least, word

    @precondition(held)
    @invariant()
    def batches_hold_what_came_in_them(self):
        rows = self.index.timeline("号")
        assert sum(row.count for row in rows) == self.index.count("号")
        if len(set(map(whole, self.held()))) == len(self.held()):
            expected = Counter()
            for batch, text in (part for parts in self.held() for part in parts):
                expected[batch] += text.count("号")
            assert {row.batch: row.count for row in rows} == expected

    def teardown(self):
        try:
            reference = Reference(set(map(whole, self.held())))
            strings = sorted(reference.counts)
            assert_figures(self.index, reference, self.rng.sample(strings, min(50, len(strings))))
            assert_scores(self.index, reference, 1)
            assert self.index.check() == []
            assert sum(batch.characters for batch in self.index.info().batches) == reference.characters
        finally:
            self.index.close()
            shutil.rmtree(self.root)


@pytest.mark.posix
@pytest.mark.parametrize("ranked", ["whole", "in parts"])
def test_any_history_equals_a_fresh_build(tiny, monkeypatch, ranked):
    if ranked == "in parts":  # as a large text is, whose dictionaries come from the sums alone
        monkeypatch.setattr("taoci.ranking.settings._SMALL", 0)
        monkeypatch.setattr("taoci.runtime.sizes.SIZES", TINY._replace(ranked_units=900))
    chosen = settings(
        max_examples=int(os.environ.get("TAOCI_TEST_HISTORIES", "4")),
        stateful_step_count=25,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],  # each step writes to the disk, so shrinking would take minutes
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(History, settings=chosen)
