import json
import zipfile

import taoci


def test_it_keeps_the_lines_and_learns_the_words_that_an_index_would(run):
    text = (run.folder / "island.txt").read_text("utf-8")
    with taoci.Index(run.folder / "island.idx") as index:
        expected = "".join(" ".join(index.segmenter().cut(line)) + "\n" for line in text.splitlines())
    assert run("cut", "island.txt", "--index", "island.idx", "--jobs", 1)[0] == expected
    assert run("cut", "island.txt")[0] == run("cut", "-", input=text)[0] == expected
    run("cut", "island.txt", "--general", "-o", "general.txt")
    assert (run.folder / "general.txt").read_text("utf-8").split() == taoci.cut(text) != expected.split()


def test_a_pipe_is_answered_line_by_line(run):
    for format, first in (("text", bytes.decode), ("jsonl", lambda line: json.loads(line)["words"][0]["word"])):
        with run.start("cut", "-", "--index", "island.idx", "--format", format) as process:
            for line, word in (("岑望舒来了", "岑望舒"), ("苔灯亮了。天黑了", "苔灯")):
                process.stdin.write(f"{line}\n".encode())
                process.stdin.flush()
                assert first(process.stdout.readline()).split()[0] == word
            assert process.communicate()[0] == b""


def test_jsonl_gives_each_document_with_its_source_batch_and_offsets(tmp_path, story):
    records = [{"day": f"2026-0{number % 2 + 1}-05", "text": line} for number, line in enumerate(filter(None, story))]
    (tmp_path / "a.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records), "utf-8")
    taoci.cut_files(
        tmp_path / "a.jsonl", tmp_path / "a", general=True, format="jsonl", batch_field="day", batch_by="month"
    )
    documents = list(map(json.loads, (tmp_path / "a").read_bytes().splitlines()))
    assert documents == [
        {
            "source": str(tmp_path / "a.jsonl"),
            "batch": record["day"][:7],
            "words": [token._asdict() for token in taoci.Segmenter().tokenize(record["text"])],
        }
        for record in records
    ]


def test_a_long_file_is_one_document_and_files_do_not_run_together(tmp_path, story):
    texts = {"a.txt": "".join(story) * 80 + "苹", "b.txt": "果 𠮷\n\n好"}
    with zipfile.ZipFile(tmp_path / "both.zip", "w") as archive:
        for name, text in texts.items():
            archive.writestr(name, text.encode("gb18030"))
    for jobs in (1, 2):
        taoci.cut_files(tmp_path / "both.zip", (lines := []).append, general=True, jobs=jobs)
        assert b"".join(lines).decode() == f"{' '.join(taoci.cut(texts['a.txt']))}\n果 𠮷\n\n好\n"
    taoci.cut_files(tmp_path / "both.zip", (lines := []).append, general=True, format="jsonl", batch="一")
    for line, text in zip(b"".join(lines).splitlines(), texts.values(), strict=True):
        document = json.loads(line)
        assert [text[word["start"] : word["end"]] for word in document["words"]] == taoci.cut(text)
        assert document["batch"] == "一"


def test_a_record_with_no_text_keeps_its_place(tmp_path):
    (tmp_path / "a.csv").write_text('label,body\n1,"天黑了\n灯亮了"\n2,\n3,好\n', "utf-8")
    taoci.cut_files(tmp_path / "a.csv", (lines := []).append, general=True, format="jsonl", fields="body")
    texts = ["".join(word["word"] for word in json.loads(line)["words"]) for line in b"".join(lines).splitlines()]
    assert texts == ["天黑了灯亮了", "", "好"]


def test_it_takes_a_word_list_and_the_reading_options(run):
    (run.folder / "mine.txt").write_text("照夜路\n", "utf-8")
    out, _ = run("cut", "-", "--general", "--words", "mine.txt", "--drop", "广告", input="拿它照夜路广告吧\n")
    assert out == "拿 它 照夜路 吧\n"


def test_a_bad_file_is_named_and_no_earlier_output_or_input_is_lost(run):
    (run.folder / "bad.docx").write_bytes(b"PK\3\4 not a document")
    out, err = run("cut", "bad.docx", "island.txt", status=1)
    assert ("岑望舒" in out.split(), err.count("bad.docx")) == (True, 1)
    run("cut", "island.txt", "--general", "-o", "out.txt")
    before = run.files()
    assert "bad.docx" in run("cut", "bad.docx", "--general", "-o", "out.txt", status=1)[1]
    assert "would replace" in run("cut", "island.txt", "-o", "island.txt", status=2)[1]
    assert "--general" in run("cut", "island.txt", "--general", "--index", "island.idx", status=2)[1]
    assert run.files() == before
