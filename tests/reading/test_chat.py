import pytest

SAID = ["今晚去看苔灯吗", "去\n等我十分钟", "码头见", "好的", "到了", "真亮"]
SENDERS = ["22-雾测-阿鲸", "岚哥"] * 3
DAYS = ["2024-03-31"] * 2 + ["2024-04-01"] * 4
QQ_BANNER = "消息记录（此消息记录为文本格式，不支持重新导入）\n\n" + "".join(
    f"{'=' * 64}\n{line}\n" for line in ("消息分组:我的群聊", "消息对象:岛民群", "")
)


def log(template, banner=""):
    messages = zip(DAYS, SENDERS, SAID, strict=True)
    return banner + "".join(template.format(day=day, who=who, said=said) for day, who, said in messages)


LOGS = {
    "QQ": log("{day} 8:05:09 {who}(10005)\r\n{said}[图片]\r\n\r\n", QQ_BANNER),
    "QQ without its banner": log("{day} 下午 8:05:09 {who}<a@example.org>\n[表情]{said}\n\n"),
    "WeChatMsg": log("{day} 08:05:09 {who}\n{said}[捂脸]\n引用:岚哥:码头见\n\n"),
    "copied": log("{who} {day} 08:05\n@岚哥\u2005{said}\n"),
    "copied, on two lines": log("{who}\n{day} 08:05\n{said}\n\n"),
    "time first": log("{day} 08:05:09 {who}: {said}\n"),
    "one line": log("{who} ({day} 08:05:09):{said}\n"),
    "bracketed": log("[{day} 08:05:09] {who}: {said}\n"),
    "WeChat's mail": log(
        "—————  {day}  —————\n\n{who}  08:05\n\n{said}\n\n[图片: a.jpg(请在附件中查看)]\n",
        "Dear:\n\n岚哥 和 阿鲸 在微信上的聊天记录如下，请查收。\n\n",
    ),
}


@pytest.mark.parametrize("style", LOGS)
def test_each_message_is_a_document_with_its_date(read_runs, monkeypatch, style):
    runs, reader = read_runs("a.txt", LOGS[style], batch_by="month", fields=("text",))
    assert "".join(run.text for run in runs) == "\n".join(SAID) + "\n"
    assert [batch for run in runs for batch in run.batches] == [day[:7] for day in DAYS]
    assert ["is a chat log" in notice for notice in reader.notices] == [True]


@pytest.mark.parametrize("header", ["{who}(10005)  8:05:09", "{who}: 03-31 08:05:09"])
def test_copied_messages_with_no_year(read, header):
    assert read("a.txt", log(header + "\n{said}\n"))[0] == "\n".join(SAID) + "\n"


def test_a_message_may_look_like_a_notice_or_hold_a_time(read):
    said = "我昨天加入了群聊\n2024-04-05 9:00 在三楼开会\n他刚才撤回了一条消息\n"
    assert read("a.txt", LOGS["QQ"] + "2024-04-02 9:00:00 岚哥(10005)\n" + said)[0].endswith(said)


def test_a_long_log_in_chunks(read, chunk_size):
    assert read("a.txt", LOGS["QQ"] * 20)[0] == ("\n".join(SAID) + "\n") * 20


def test_senders_can_be_batches(read_runs):
    runs, _ = read_runs("a.txt", LOGS["WeChatMsg"], batch_field="sender")
    assert [batch for run in runs for batch in run.batches] == SENDERS


def test_what_the_program_says_is_left_out(read):
    more = [
        ("系统消息(10000)", "欢迎新成员"),
        ("岚哥(10005)", "岚哥撤回了一条消息"),
        ("岚哥(10005)", '"岚哥"邀请"小满"加入了群聊'),
        ("阿鲸(10006)", "写信到a@b 问 @岚哥"),
    ]
    content = LOGS["QQ"] + "".join(f"2024-04-02 9:00:00 {who}\n{said}\n\n" for who, said in more)
    assert read("a.txt", content)[0].split() == [*" ".join(SAID).split(), "写信到a@b", "问"]


@pytest.mark.parametrize(
    "content",
    [
        "2024-03-01 08:00:00 INFO 用户登录成功\n" * 9,
        "".join(f"第{n}届潮汐节开幕 2024-03-01 08:00\n岛上的居民点起苔灯。\n" for n in range(9)),
        "2024-03-01 08:00 晴\n今天点了灯。\n" * 9,
        "会议定在 2024-03-01 08:00\n请准时到场。\n",
    ],
    ids=["a program's log", "dated articles", "a diary", "a notice"],
)
def test_other_text_with_times_is_read_whole(read, content):
    assert read("a.txt", content)[0] == content


def test_a_log_can_be_read_as_it_stands(read):
    assert read("a.txt", LOGS["WeChatMsg"], read_as="text")[0] == LOGS["WeChatMsg"]
