"""The labelled texts, each pinned, with its licence. They are of the kinds that users bring."""

from training import extraction
from training.origins import Debian, GitHub
from training.sources import ENCYCLOPEDIA, LAW, LAWS, NEWS, NOVELS, TALK, TECHNICAL, VERNACULAR, Source

_OFFICIAL = "official documents, outside copyright"
_TRENDING = GitHub("cxyfreedom/website-hot-hub", "4c06def919948717e45864cf5da8fd7fc823d553")
_FORUM = GitHub("lonnyzhang423/v2ex-hot-hub", "25e8bd1eb84ff33d08683e1b0668027ecc4a145e")
_ADVICE = GitHub("Toyhom/Chinese-medical-dialogue-data", "26724a4357fcd142f0cab81188cacf1a2dd8a827")
_TITLES = extraction.json_values("title")

# fmt: off
LABELLED_SOURCES = (
    Source("video-titles", TALK, "MIT", _TRENDING, r"raw/bilibili/.*\.json", _TITLES),
    Source("trending-topics", TALK, "MIT", _TRENDING, r"raw/(kuaishou|douyin)/.*\.json", _TITLES),
    Source("business-headlines", NEWS, "MIT", _TRENDING, r"raw/(36kr|juejin|sspai)/.*\.json", _TITLES),
    Source(
        "searches", TALK, "MIT", GitHub("cornerAnt/baidu-hot-hub", "065852c96182d885b91479e5a04f89b230f0ca62"),
        r"archives/.*\.md", extraction.link_captions, 3_000_000,
    ),
    Source(
        "questions", TALK, "MIT", GitHub("lonnyzhang423/zhihu-hot-hub", "e11b4c227ca2f2d87e37f90d41bd5a06898740ef"),
        r"archives/.*\.md", extraction.link_captions, 3_000_000,
    ),
    Source("forum", TALK, "MIT", _FORUM, r"raw/.*\.json", extraction.json_values("title", "content"), 3_000_000),
    Source(
        "cantonese", TALK, "CC0, from Common Voice",
        GitHub("CanCLID/sentences", "a4866e232b088f55db306ffa5b32d85eb57f7b4f"),
        r"common_voice_zh_hk/zh-hk\.txt", extraction.plain,
    ),
    Source(
        "web-pages", TALK, "Apache-2.0",
        GitHub("baidu/DuReader", "c625076b06da8f56d59f19c41c73bd580a98a347"),
        r"DuReader-2\.0/data/demo/\w+/search\.\w+\.json", extraction.json_values("title", "paragraphs"),
    ),
    Source(
        "sights", ENCYCLOPEDIA, "Apache-2.0",
        GitHub("thu-coai/KdConv", "653db76432de09a004ba708a68f8bbd5500e6bec"),
        r"data/travel/kb_travel\.json", extraction.plain,
    ),
    Source(
        "medical-advice", TALK, "MIT", _ADVICE, r"样例.*\.csv",
        extraction.encoded("gb18030", extraction.named_columns("title", "ask", "answer")), 2_000_000,
    ),
    Source(
        "consultations", TECHNICAL, "MIT; written by language models",
        GitHub("LibertFan/AI_Hospital", "b37ce1bbc488f214e258d01b14400904b5465705"),
        r"src/outputs/dialog_history_iiyi/dialog_history_(gpt4|wenxin)\.jsonl", extraction.json_values("content"),
        1_500_000,
    ),
    Source(
        "agency-news", NEWS, "Apache-2.0",
        GitHub("IAAR-Shanghai/UHGEval", "affd38eacb68a8e23d534cb41d15dabc472f6dd1"),
        r".*/dataset_uhgeval_concise\.jsonl", extraction.json_values("headLine", "newsBeginning", "newsRemainder"),
    ),
    Source(
        "press-conferences", NEWS, _OFFICIAL,
        GitHub("rlads2019/project-jouanc99", "e0da945d807e97a271368f532c9c76d763230a62"),
        r"src/(GS66|\d+to\d+)\.txt", extraction.plain,
    ),
    Source(
        "provincial-reports", NEWS, _OFFICIAL,
        GitHub("johncodes404/china-provincial-gov-reports-2026", "ad4c815c4acefe47240a3afaece74e1eb2011dd3"),
        r"output/2026_raw_text/.*\.csv", extraction.named_columns("full_text"),
    ),
    Source(
        "finance", NEWS, "CC BY 4.0",
        GitHub("alipay/financial_evaluation_dataset", "b1756922fe321a65dbc888d12a29149dc24ee7d9"),
        r"data/(SUFE/test/.*|.*/(文本总结归纳|金融产品分析|保险条款解读|金融事件解读|资讯标题生成|.*知识解读))\.csv",
        extraction.named_columns("context", "question", *"ABCD"),
    ),
    Source(
        "judgments", LAW, _OFFICIAL,
        GitHub("THUIR/LeCaRDv2", "3326485a6c41f8aeda15502fea24e658f8fab746"),
        r"query/(controversial|procedural|test)_query\.json", extraction.json_values("query"),
    ),
    Source("local-rules", LAW, _OFFICIAL, LAWS, r"(DLC/浙江地方法规|司法解释)/.*\.md", extraction.markdown, 3_000_000),
    Source(
        "taiwan-rules", LAW, _OFFICIAL,
        GitHub("kong0107/mojLawSplitJSON", "0d26e6c7c759821bbb6465162ffe149af5aed203"),
        r"FalVMingLing/[GJKL]\d{6}[015]\.json", extraction.json_values("條文內容"), 2_000_000,
    ),
    Source(
        "java-guide", TECHNICAL, "Apache-2.0",
        GitHub("Snailclimb/JavaGuide", "fd4c37ab8f58a3c5520535d401adaf1adf72ed85"),
        r"docs/.*\.md", extraction.markdown, 3_000_000,
    ),
    Source(
        "shell-commands", TECHNICAL, "MIT",
        GitHub("jaywcjlove/linux-command", "b434fa2afdc652fd8bb23f80d79cc623002103e4"),
        r"command/.*\.md", extraction.plain,
    ),
    Source(
        "office-help", TECHNICAL, "MPL-2.0", Debian(("libreoffice-help-zh-cn",), "4:7.4.7-1+deb12u14"),
        r".*/zh-CN/text/.*\.html", extraction.page,
    ),
    Source(
        "late-qing-novels", VERNACULAR, "public domain", NOVELS,
        r"resources/[^/]+/(商界现形记|新石头记|文明小史|官场现形记|永庆升平前传|小五义|海上花列传)/\d+\.html",
        extraction.page, 2_500_000,
    ),
)
# fmt: on
