"""Chat logs as QQ, WeChat and their export tools save them in text: records with a time, a sender and a message."""

import re
from collections.abc import Iterator
from dataclasses import replace
from statistics import median

from taoci.reading.guesses import Guess
from taoci.reading.opened import OpenFile
from taoci.reading.records import MAX_RECORD_CHARACTERS, Records, whole_lines

_FIELDS = ("time", "sender", "message")
_DAY = r"(?P<day>\d{4}[-/.年]\d\d?[-/.月]\d\d?日?)"
_CLOCK = r"(?:[上下中]午|凌晨|早上|晚上)? ?\d\d?:\d\d(?::\d\d)?(?: ?[AP]M)?"
_TIME = rf"{_DAY} +(?:(?:星期|周). +)?{_CLOCK}"
_SECONDS = r"(?=.*\d:\d\d:\d\d)"  # people who mention a time give no seconds
# The line that starts a message, in each program's style. Where it ends in a colon, the message follows on that line.
_STYLES = [
    re.compile(rf"(?m)^{header}")
    for header in (
        rf"{_SECONDS}{_TIME}(?: +(?P<sender>.{{0,80}}))?$",  # QQ, and WeChatMsg (留痕)
        rf"{_TIME} +(?P<sender>.{{1,80}})$",
        rf"(?P<sender>.{{1,80}}?)[ (（\n]{_TIME}[)）]? *$",  # copied from a chat window
        rf"{_SECONDS}(?P<sender>.{{1,80}}?):? +(?:{_DAY} +|\d\d-\d\d +)?{_CLOCK} *$",  # and from QQ's, with no year
        rf"(?P<sender>.{{1,80}}?) ?[(（]{_TIME}[)）] ?[:：]",  # WechatExporter
        rf"\[?{_TIME}[] ] ?(?P<sender>[^:：\n]{{1,80}})[:：]",
    )
]
# WeChat's own "send by e-mail" has only the hour beside the sender, and a rule with the date above each day.
_WECHAT_STYLE = re.compile(rf"(?m)^(?:[—-]+ *{_DAY} *[—-]+|(?P<sender>.{{1,80}}?) +{_CLOCK}) *$")
_WECHAT_BANNER = "在微信上的聊天记录如下"
_QQ_BANNER = "此消息记录为文本格式"
_HAS_CLOCK = re.compile(r":\d\d")
_QQ_ID = re.compile(r"\(\d{5,}\)$|<\S+@\S+>$")
_SYSTEM = re.compile(r"系统消息|系統消息|.*\(10000(?:00)?\)$")  # a sender
_NOT_SAID = re.compile(
    rf"(?m)^(?:={{20,}}|消息(?:分组|对象)[:：].*|.*(?:{_QQ_BANNER}|{_WECHAT_BANNER}).*|Dear[:,]?"
    r"|引用[:：][^:：\n]{1,40}[:：].*)$"  # an earlier message that this one answers, with its sender
    r"|\[\w{1,8}(?:[:：][^\[\]\n]{0,100})?\](?:请使用最?新版手机QQ.*)?"  # [图片], [捂脸], [文件: a.doc]
)
_NOTICE = re.compile(r"(?m)^(.{0,60}?) ?(?:撤回了一条消息|加入了?(?:本群|群聊)|拍了拍.{1,40})[。.]?$")
_ACTOR = re.compile(r'你|对方|.*(?:["”]|邀请).*')  # who did what a notice reports, if that is no sender's bare name
_MENTION = re.compile(r"@(?<![A-Za-z0-9]@)([^\s@]{1,40})(\s|$)")


def header_style(head: str) -> re.Pattern[str] | None:
    """The pattern of the lines that start messages, if this is the start of a chat log."""
    start = head[:8000]
    if not _HAS_CLOCK.search(start, 0, 1000):
        return None
    if _WECHAT_BANNER in start[:500]:
        return _WECHAT_STYLE
    fitting = (style for style in _STYLES if _starts_messages(list(style.finditer(start)), start))
    return next(fitting, None)


def _starts_messages(headers: list[re.Match[str]], text: str) -> bool:
    senders = [header["sender"] or "" for header in headers]
    if not senders or _QQ_BANNER in text[:200] or all(map(_QQ_ID.search, senders)):
        return bool(senders)
    # A program's log has no text under such lines. Dated articles have a new title in each, or much text, and a diary
    # has one writer.
    ends = [header.start() for header in headers[1:]] + [len(text)]
    sizes = [len(text[header.end() : end].strip()) for header, end in zip(headers, ends, strict=True)]
    return (
        sum(map(bool, sizes)) >= 0.8 * len(sizes)
        and median(sizes) < 200
        and 2 <= len(set(senders)) <= 0.75 * len(senders)
    )


def read(file: OpenFile, style: re.Pattern[str]) -> Iterator[Records]:
    # Options that name the fields of other files in the folder do not apply here.
    options = file.options
    batch_field = "time" if options.batch_by else options.batch_field
    fields = tuple(field for field in options.fields if field in _FIELDS) or ("message",)
    file.options = replace(options, fields=fields, batch_field=batch_field)
    file.notices.append(
        Guess(f'{file.label} is a chat log, so only its messages are read. `read_as="text"` reads every line.')
    )
    names: set[str] = set()
    day = sender = rest = ""  # `rest` is the last message so far, which may go on in the next piece

    def record(text: str) -> dict[str, str]:
        text = "" if _SYSTEM.match(sender) else _NOT_SAID.sub("\n", text)
        text = _NOTICE.sub(lambda line: "" if line[1] in names or _ACTOR.fullmatch(line[1]) else line[0], text)
        # A mention ends in a space, unless that was trimmed from the end of a message.
        text = _MENTION.sub(lambda at: "\n" if at[2].strip("\n") or at[1] in names else at[0], text)
        return {"time": day, "sender": sender, "message": text.strip()}

    for piece in whole_lines(file.texts(), file.label):
        records, start = [], 0
        for header in style.finditer(piece):
            records.append(record(rest + piece[start : header.start()]))
            day, sender, rest, start = header["day"] or day, (header["sender"] or "").strip(), "", header.end()
            names.add(_QQ_ID.sub("", sender))
        rest += piece[start:]
        if len(rest) > MAX_RECORD_CHARACTERS:
            records.append(record(rest))
            rest = ""
        yield Records(records, file.label)
    yield Records([record(rest)], file.label)
