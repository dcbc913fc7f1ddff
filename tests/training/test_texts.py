import json
import re
import shutil
import subprocess

import pytest
from training.labelled.sources import LABELLED_SOURCES
from training.origins import Debian, GitHub
from training.sources import SOURCES, TALK, Source
from training.texts import avoided_runs, text_of

from training import extraction

MEASURED = "这一段文字也出现在用来评分的文本里面，所以不能拿来训练。"


def test_every_source_is_pinned_and_has_a_licence():
    sources = SOURCES + LABELLED_SOURCES
    assert len({source.name for source in sources}) == len(sources)
    for source in sources:
        origin = source.origin
        assert origin.version if isinstance(origin, Debian) else re.fullmatch("[0-9a-f]{40}", origin.commit)
        assert source.licence


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_text_comes_from_the_pinned_commit_of_a_local_clone(tmp_path):
    clone = tmp_path / "someone+notes"
    clone.mkdir()

    def commit(text):
        (clone / "a.md").write_text(text, "utf-8")
        for command in ("init -q", "add .", "-c user.name=a -c user.email=a@example.org commit -qm a"):
            subprocess.run(["git", *command.split()], cwd=clone, check=True)
        return subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=clone, text=True).strip()

    pinned = commit(f"# 使用 [B 树](b.md) 索引\n```\n代码不算正文\n```\nEnglish only\n{MEASURED}\n又是一行\n又是一行\n")
    commit("后来改过的文字\n")
    (tmp_path / "gold.txt").write_text(" ".join(MEASURED), "utf-8")
    source = Source("notes", TALK, "CC0", GitHub("someone/notes", pinned), r".*\.md", extraction.markdown)
    assert text_of(source, tmp_path, avoided_runs([tmp_path / "gold.txt"])) == "使用B树索引\n又是一行\n"


def test_json_values_are_found_at_any_depth_and_in_json_lines():
    records = [{"turns": [{"message": "你好\n再见"}]}, {"message": "谢谢", "other": "不要"}]
    for text in (json.dumps(records), "\n".join(map(json.dumps, records))):
        assert extraction.json_values("message")(text.encode()) == ["你好", "再见", "谢谢"]
