import json


def test_a_concordance_is_aligned_and_keeps_control_characters_inert(run):
    (run.folder / "more.txt").write_text("甲\x1b[2J点起苔灯，ok。\n", "utf-8")
    run("index", "island.idx", "more.txt")
    lines = run("concordance", "island.idx", "点起苔灯", "--format", "table", env={"COLUMNS": "80"})[0].splitlines()
    assert "\x1b" not in lines[-1] and lines[-1].endswith("more.txt:1 [2]")
    assert "--collocates" in run("concordance", "island.idx", "苔灯", "--window", "3", status=2)[1]


def test_a_list_by_example_names_what_it_could_not_use(run):
    (run.folder / "names.txt").write_text("岑望舒\n闻人棠\n孙悟空\n", "utf-8")
    options = ["--like", "names.txt", "--columns", "likeness,forms,first", "--top", "3", "--format", "jsonl"]
    out, err = run("words", "island.idx", *options)
    rows = list(map(json.loads, out.splitlines()))
    assert list(rows[0]) == ["word", "likeness", "forms", "first"] and "island.txt:" in rows[0]["first"]
    assert {row["word"] for row in rows[:2]} == {"岑望舒", "闻人棠"} and "not used: 孙悟空" in err
