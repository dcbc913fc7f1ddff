"""The open texts that the model learns from, each pinned, with its licence and how it is labelled."""

from dataclasses import dataclass

from training import extraction
from training.origins import Debian, GitHub, Origin


@dataclass(frozen=True)
class Genre:
    name: str
    weight: float = 1.0  # of its lessons
    trust: float = 1.0  # in a word that only the teachers know; both glue classical words together
    narrative: bool = False  # a few people get most of the mentions, and speak
    informal: bool = False
    spaced: float = 0.1  # the share of its lessons that put spaces between Latin and Han


ENCYCLOPEDIA = Genre("encyclopedia")
NEWS = Genre("news")
LAW = Genre("law", weight=0.5)
TECHNICAL = Genre("technical", spaced=0.7)
TALK = Genre("talk", informal=True)
FICTION = Genre("fiction", trust=0.8, narrative=True, informal=True)
VERNACULAR = Genre("vernacular", weight=0.7, trust=0.5, narrative=True, informal=True)
CLASSICAL = Genre("classical", weight=0.4, trust=0.4)
MIXTURE = Genre("mixture", weight=0.7)


@dataclass(frozen=True)
class Source:
    name: str
    genre: Genre
    licence: str
    origin: Origin
    paths: str  # a regular expression for the files to read
    extract: extraction.Extract
    characters: int = 1_000_000  # at most; taken as runs of lines from all over the text


_WESNOTH = (
    "data", "did", "dm", "dw", "ei", "httt", "l", "low",
    "nr", "sof", "sota", "sotbe", "thot", "trow", "tsg", "utbs",
)  # fmt: skip
LAWS = GitHub("LawRefBook/Laws", "2f4c5c23716267af9dbebbbbd6cbbf732b101981")
_CLASSICS = GitHub("NiuTrans/Classical-Modern", "4e746ea9fa99c3c0d7051c45397330bef7b0962d")
NOVELS = GitHub("luoxuhai/chinese-novel", "aecdc1a1b8153011f3446ebc5a0d89c3a24fc122")

SOURCES = (
    Source(
        "wikipedia",
        ENCYCLOPEDIA,
        "CC BY-SA 4.0",
        GitHub("ymcui/cmrc2018", "c0eb1b6ba219847457e6af3180da722bbeb656af"),
        r"data/cmrc2018_(dev|trial)\.json",
        extraction.json_values("context_text"),
    ),
    Source(
        "wikipedia-traditional",
        ENCYCLOPEDIA,
        "CC BY-SA 3.0",
        GitHub("DRCKnowledgeTeam/DRCD", "b944790de5af02c5fbb7cd9cb1473d27d169eebf"),
        r"DRCD_(dev|test)\.json",
        extraction.json_values("context"),
    ),
    Source(
        "government-reports",
        NEWS,
        "official documents, outside copyright",
        GitHub("aldohemsn/chinese-political-corpora", "99bc4b01d11c2b884a83ecc8f966d97e17cd450e"),
        r"(government_work|cpc_congress)_reports\.jsonl",
        extraction.json_values("content"),
        1_400_000,
    ),
    Source(
        "world-news",
        NEWS,
        "CC BY-SA 4.0",
        GitHub("MicrosoftTranslator/NTREX", "8561f6a622db9edad1217683e5c83daefd8bb2bf"),
        r"NTREX-128/newstest2019-ref\.zho-CN\.txt",
        extraction.plain,
    ),
    Source(
        "laws",
        LAW,
        "statutes, outside copyright",
        LAWS,
        r"(案例|行政法|经济法|社会法|行政法规|宪法相关法)/.*\.md",
        extraction.markdown,
        700_000,
    ),
    Source(
        "abstracts",
        TECHNICAL,
        "Apache-2.0",
        GitHub("ydli-ai/CSL", "0f1ac0626d584cd3c72f8be26d329eb4f967cfd0"),
        r"benchmark/(ts|cls_dcp)/(dev|test)\.tsv",
        extraction.column(1, "\t"),
    ),
    Source(
        "database-docs",
        TECHNICAL,
        "CC BY-SA 3.0",
        GitHub("pingcap/docs-cn", "ae9ab0fd89873986fabc4c8873d77d46ba76f066"),
        r"(?!releases/|\.).*\.md",
        extraction.markdown,
        800_000,
    ),
    Source(
        "algorithms-wiki",
        TECHNICAL,
        "CC BY-SA 4.0 and SATA",
        GitHub("OI-wiki/OI-wiki", "76fa67c1ef16613519ec6c1a4c58857eba8b2a96"),
        r"docs/.*\.md",
        extraction.markdown,
        600_000,
    ),
    Source(
        "deep-learning",
        TECHNICAL,
        "Apache-2.0",
        GitHub("d2l-ai/d2l-zh", "e6b18ccea71451a55fcd861d7b96fddf2587b09a"),
        r"chapter_.*(?<!_origin)\.md",
        extraction.markdown,
    ),
    Source(
        "open-source-guide",
        TECHNICAL,
        "CC BY 4.0",
        GitHub("github/opensource.guide", "ebc9678e39b55ff5e5c8801d1960904692188e90"),
        r"_articles/zh-hans/.*\.md",
        extraction.markdown,
    ),
    Source(
        "debian-handbook",
        TECHNICAL,
        "CC BY-SA 3.0 or GPL-2.0-or-later",
        Debian(("debian-handbook",), "11.20220922"),
        r".*/zh-CN/.*\.html",
        extraction.page,
    ),
    Source(
        "recipes",
        TALK,
        "Unlicense",
        GitHub("Anduin2017/HowToCook", "cbeb536760320efe24f9a61fe354a318d5887e30"),
        r"(dishes|tips)/.*\.md",
        extraction.markdown,
    ),
    Source(
        "restaurant-reviews",
        TALK,
        "Apache-2.0",
        GitHub("Meituan-Dianping/asap", "975122a60065240124df62cb4d5dbfd19ed9ef2c"),
        r"data/.*_sample\.csv",
        extraction.column(1, ","),
    ),
    Source(
        "comments",
        TALK,
        "Apache-2.0",
        GitHub("thu-coai/COLDataset", "a0c55a945497ab58e94aef491180e1cf88ffb864"),
        r"COLDataset/(train|dev)\.csv",
        extraction.column(4, ","),
        1_400_000,
    ),
    Source(
        "conversations",
        TALK,
        "Apache-2.0",
        GitHub("thu-coai/KdConv", "653db76432de09a004ba708a68f8bbd5500e6bec"),
        r"data/\w+/(dev|test)\.json",
        extraction.json_values("message", "attrvalue"),
    ),
    Source(
        "tatoeba",
        TALK,
        "CC BY 2.0 FR",
        GitHub("vivounicorn/attention-seq2seq", "4baca98af513f1b01f65898eb62bcd411fc19be3"),
        r"cmn-eng/cmn\.txt",
        extraction.column(1, "\t"),
    ),
    Source(
        "lu-xun",
        FICTION,
        "public domain",
        GitHub("Ac-heron/luxun", "b859e5043211b9ead7417ba3f5776e81eaf9213c"),
        r"全集/(呐喊|彷徨|故事新编|朝花夕拾|野草|坟|华盖集)/.*\.md",
        extraction.wrapped,
    ),
    Source(
        "fantasy",
        FICTION,
        "GPL-2.0-or-later",
        Debian(tuple(f"wesnoth-1.16-{part}" for part in _WESNOTH), "1:1.16.9-1"),
        r".*/zh_CN/.*\.mo",
        extraction.messages(""),
    ),
    Source(
        "survivors",
        FICTION,
        "CC BY-SA 3.0",
        Debian(("cataclysm-dda-data",), "0.F-3-9"),
        r".*/zh_CN/.*\.mo",
        extraction.messages("[我他她]"),
    ),
    Source(
        "goods",
        TALK,
        "CC BY-SA 3.0",
        Debian(("cataclysm-dda-data",), "0.F-3-9"),
        r".*/zh_CN/.*\.mo",
        extraction.messages("^[^我他她]*$"),
        600_000,
    ),
    Source(
        "qing-novels",
        VERNACULAR,
        "public domain",
        NOVELS,
        r"resources/[^/]+/(二十年目睹之怪现状|孽海花|儿女英雄传|三侠五义|老残游记|红楼梦)/\d+\.html",
        extraction.page,
        1_000_000,
    ),
    Source(
        "histories-retold",
        VERNACULAR,
        "MIT",
        _CLASSICS,
        r"双语数据/(史记|太平广记|徐霞客游记|明史)/.*/target\.txt",
        extraction.plain,
        600_000,
    ),
    Source(
        "classics",
        CLASSICAL,
        "public domain",
        _CLASSICS,
        r"古文原文/(史记|资治通鉴|聊斋志异|本草纲目|世说新语|三国志)/.*text\.txt",
        extraction.plain,
        500_000,
    ),
)
