"""Short and titled names: 悟空 for 孙悟空, 马克思 for 卡尔·马克思, 定闲师太 for 定闲.

A name that two people could bear, such as a shared surname, is joined to neither.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Set
from functools import cache
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from taoci.glossary.excerpts import Chosen, Excerpt, search_in_order
from taoci.lexicon.dictionary import TAG_GROUPS, general_dictionary, probabilities, tags
from taoci.measuring.matcher import Matcher
from taoci.runtime.arrays import Array
from taoci.runtime.work import Work
from taoci.store.snapshot import Snapshot
from taoci.text.roles import MEMBERS, Role, roles
from taoci.text.spelling import code_points

_MEN = ("先生", "公子", "少爷", "少爺", "老爷", "老爺", "爵士", "伯爵", "公爵", "男爵", "子爵", "侯爵", "勋爵")
_WOMEN = ("小姐", "女士", "姑娘")
_FAMILY = ("太太", "夫人", "夫妇", "夫婦", "一家", "兄弟", "姐妹", "父子", "伯爵夫人", "公爵夫人")  # someone else
_ONLY_AFTER_NAMES = (*_MEN, "师太", "道长", "禅师", "君")  # unlike 老师, which also follows a subject
_AFTER_COUNTRIES = ("总统", "总理", "首相", "国王", "女王")  # and many a country is spelled like a person
_OTHER_TITLES = """
    同志 老师 教授 博士 医生 大夫 律师 师傅 师父 师兄 师弟 师姐 师妹 师叔 师太 大师 法师 禅师 方丈 长老 和尚 道长
    道人 真人 神父 神甫 牧师 主教 将军 元帅 上校 中校 少校 上尉 中尉 少尉 船长 警官 警长 探长 王子 公主
    主席 总书记 书记 部长 省长 市长 县长 局长 主任 大侠 少侠 大人 大哥 大姐 大叔 大爷 老汉 哥哥 姐姐
    妹妹 叔叔 舅舅 姑妈 姨妈 哥 兄 姐 妹 弟 叔 伯 君 大佐 少佐
"""
_TITLES = frozenset([*_MEN, *_WOMEN, *_AFTER_COUNTRIES, *_OTHER_TITLES.split()])
# After a surname, these make a role or a household, and no given name: 胡堡主, 纪大娘, 李老五, 唐家.
_ROLE = re.compile(f"[老小阿][{MEMBERS[Role.NUMERAL]}]|.[长主爷娘妈爸母嫂婶婆公人匠员家府氏副总某]")
_FOLLOWERS = _MEN, _WOMEN, _FAMILY, "家", MEMBERS[Role.SPEECH]
_DOTS = re.compile(f"[{MEMBERS[Role.DOT]}]")
_NAME_TAGS = [1 + TAG_GROUPS.index(group) for group in ("nr nrt nrfg", "ns")]  # it has many surnames as places
_RARE = 5e-7  # a word with a lower rate in the dictionary is as likely a name
_SURNAME_TRAIT, _FOREIGN_TRAIT = 4, 6  # columns of the dictionary's traits
_MAY_BE_SURNAME, _IS_SURNAME = 0.05, 0.6
_FOREIGN = 0.3  # a character with this much of that trait is mostly used to spell foreign names

_CLEARLY = 0.9  # of the uses of all full names that hold a short name, one person's must be this share
_FAR_COMMONER = 30  # times
_LEAST_ALONE = 5  # uses outside longer names, for a form that the ranking did not keep
COMMON = 50  # uses, from which a name is also sought with 先生 after it
_STRETCH = 30_000  # units. Two names of one person turn up in the same stretches of text.
_TOGETHER = 0.6  # the share of the rarer name's stretches that must hold the other
_WORDS_AT_ONCE = 1 << 14

Longer = defaultdict[str, list[str]]


class Sighting(NamedTuple):
    """How a name occurs in the text. The last five count its occurrences before each sort of `_FOLLOWERS`."""

    places: Array  # their low 32 bits number the stretches in which it occurs `alone`
    times: int
    alone: int  # occurrences outside all longer names
    men: int
    women: int
    family: int
    household: int
    speech: int


def _pieces(name: str, people: Container[str], ordinary: Container[str]) -> tuple[str | None, str | None]:
    """The given name and the family name in a full name, where they could stand for it. `people` are those listed."""
    points, dictionary = np.array(list(map(ord, name))), general_dictionary()
    traits = dictionary.traits[dictionary.places_of(points)]
    surname, foreign = traits[:, _SURNAME_TRAIT], traits[:, _FOREIGN_TRAIT]
    if len(parts := _DOTS.split(name)) > 1:  # A dot also parts a title from its subtitle.
        return (parts[0], parts[-1]) if name in people or foreign.mean() > _FOREIGN / 2 else (None, None)
    if not 3 <= len(name) <= 5 or name[0] == name[2] or _is_role(name[-2:]):  # 孝武孝义 is two people
        return None, None
    given = family = None
    # A double surname or a Japanese name, and not a whole name with a word before it, such as 母亲白赵氏.
    is_foreign = max(foreign.mean(), foreign[2:].mean()) >= _FOREIGN and name[-1] != name[-2]
    if not is_foreign and name[:2] not in ordinary and not (len(name) == 5 and surname[2] > _MAY_BE_SURNAME):
        given, family = name[2:], name[:2]
    if len(name) == 3 and foreign.mean() < _FOREIGN:
        if name[1:] in ordinary:  # 李向前, but not 小保姆
            given = name[1:] if surname[0] > _IS_SURNAME else given
        elif surname[0] > _MAY_BE_SURNAME or (name in people and name[1:] in people):  # 冠晓荷 has a rare one
            given = name[1:]
    if (
        name not in people and given not in people and (roles()[points[1:]] > Role.DATE).any()
    ):  # a phrase, such as 望舒道
        return None, None
    return None if name not in people and given in ordinary else given, family


@cache
def _to_simplified() -> dict[int, int]:
    forms = general_dictionary().simplified
    return {point: int(forms[point]) for point in np.flatnonzero(forms != np.arange(len(forms))).tolist()}


def simplified(word: str) -> str:
    return word.translate(_to_simplified())


def _is_role(name: str) -> bool:
    return (name := simplified(name)) in _TITLES or name in _FAMILY or bool(_ROLE.fullmatch(name))


def _longer_names(kinds: Mapping[str, str], people: Set[str]) -> tuple[Longer, Longer, set[str]]:
    """For each short name, its titled forms and the full names that hold it. And those that may be family names."""
    ordinary = _ordinary_rates(kinds)
    titled, full, family_names = defaultdict(list), defaultdict(list), set()
    for word, kind in kinds.items():
        ending = simplified(word[-3:])
        if title := next((ending[-size:] for size in (3, 2, 1) if ending[-size:] in _TITLES), None):
            name = word[: -len(title)]
            is_name = "person" in (kind, kinds.get(name)) or title in _ONLY_AFTER_NAMES
            if is_name and word not in ordinary and title not in _AFTER_COUNTRIES:
                titled[name].append(word)
        elif kind == "person" or (len(word) == 3 and word[1:] in people and roles()[ord(word[0])] == Role.PLAIN):
            if word.endswith(_FAMILY) or (word in ordinary and len(word) <= 3):
                continue
            given, family = _pieces(word, people, ordinary)
            for piece in filter(None, {given, family}):
                full[piece].append(word)
            family_names.add(family or "")
    return titled, full, family_names


def name_links(
    snapshot: Snapshot,
    batches: Chosen,
    kinds: Mapping[str, str],
    listed: Set[str],
    common: Iterable[str],
    group_of: Callable[[str], str],
    work: Work,
) -> Iterator[tuple[str, str]]:
    """Pairs of names for one person. `group_of` is the same for words that the caller has joined so far.

    A name need not be listed, if one of its forms is: the ranking often takes it for a fragment, or for a phrase.
    """
    people = {word for word in listed if kinds[word] == "person"}
    titled, full, family_names = _longer_names(kinds, people)
    for name in people.intersection(common):
        titled[name] = sorted({*titled[name], name + "先生"})  # which the ranking mostly takes for two words
    shorts = [
        name
        for name in {**titled, **full}
        if len(name) > 1 and not _is_role(name) and not (name in listed and kinds[name] == "place")
        if name in kinds or (full[name] and name not in family_names)
        if not listed.isdisjoint([name, *full[name], *titled[name]])
    ]
    names = sorted({*shorts, *(long for name in shorts for long in (*titled[name], *full[name]))})
    ordinary, seen = _ordinary_rates(shorts), _sight(snapshot, batches, names, work)

    for name in shorts:
        own, uses = seen(name), Counter[str]()  # the uses of its full names, by person
        for long in full[name]:
            uses[group_of(min((other for other in full[name] if other in long), key=len))] += seen(long).times
        if uses and max(uses.values()) < _CLEARLY * uses.total():
            continue
        # An ordinary word, such as 向前, is a name only if it is far commoner here than elsewhere, and if it speaks.
        if name in ordinary and (
            own.alone < _FAR_COMMONER * ordinary[name] * snapshot.characters
            or not own.speech
            or (kinds.get(name) != "person" and (name in family_names or not uses))
        ):
            continue
        # 布朗太太, or both 布朗先生 and 布朗小姐, show that a family shares the name.
        is_shared = min(own.men, own.women) + own.family >= max(2, 0.02 * own.times)
        # Within a family, the bare surname means the man, if he has most of the titles.
        for long in titled[name]:
            is_his = not is_shared or (long.endswith(_MEN) and seen(long).times > 3 * (own.women + own.family))
            if is_his and (long in kinds or seen(long).times >= _LEAST_ALONE):
                yield name, long
        long = max(full[name], key=lambda each: seen(each).alone, default="")
        is_shared |= own.household >= max(2, 0.02 * own.times)
        is_sure_surname = not is_shared and name in people and (long in people or _DOTS.search(long))
        is_given_name = name not in family_names or long[1:] == name
        is_given_name &= own.speech > 0 or name in people or name not in listed  # the dictionary has 玉米 as a name
        if long and (is_given_name or is_sure_surname):
            forms = [own, *map(seen, titled[name])]
            is_used = name in listed or sum(form.alone for form in forms) >= _LEAST_ALONE
            one, other = _stretches(forms), _stretches([seen(long)])
            if is_used and np.isin(one, other).sum() >= _TOGETHER * min(len(one), len(other)):
                yield name, long


def _stretches(sightings: list[Sighting]) -> Array:
    return np.unique(np.concatenate([each.places for each in sightings]).astype(np.uint32))


def _ordinary_rates(words: Iterable[str]) -> dict[str, float]:
    """Those that the general dictionary has, and not as names, with their rates in general Chinese."""
    found: dict[str, float] = {}
    words = iter(words)
    while some := list(islice(words, _WORDS_AT_ONCE)):
        entries = general_dictionary().entries(code_points(np.array(some)))
        rates = probabilities(entries) * ~np.isin(tags(entries), _NAME_TAGS)
        found |= {word: rate for word, rate in zip(some, rates.tolist(), strict=True) if rate > _RARE}
    return found


def _sight(snapshot: Snapshot, batches: Chosen, names: list[str], work: Work) -> Callable[[str], Sighting]:
    """One search of the text for the sorted `names`."""
    matcher, followers = Matcher.of(names), Matcher.of(chain(*_FOLLOWERS))
    sort_of = np.arange(len(_FOLLOWERS)).repeat(list(map(len, _FOLLOWERS)))

    def search(excerpt: Excerpt) -> tuple[Array, Array, Array]:
        units = excerpt.units
        hits, after = matcher.find(units, 0, len(units)), followers.find(units, 0, len(units))
        hits = hits.take(np.lexsort((-matcher.ends(hits), hits.start)))
        ends, own = matcher.ends(hits), excerpt.owns(hits.start)
        is_alone = np.diff(np.maximum.accumulate(ends), prepend=0) > 0
        follows = np.zeros((len(units) + 1, len(_FOLLOWERS)), np.int8)
        np.add.at(follows, (after.start, sort_of[after.string]), 1)
        stretch = (hits.start.astype(np.int64) + excerpt.block.offset - excerpt.start) // _STRETCH
        places = np.unique((hits.string.astype(np.int64) << 32 | stretch)[own & is_alone])
        return hits.string[own], np.column_stack([own, is_alone, follows[ends]])[own], places

    counts, first_stretch, stretches = np.zeros((len(names), 2 + len(_FOLLOWERS)), np.int64), 0, 0
    # The places, each a name above a stretch, grow with the text. So they are kept in a file, and sorted there.
    with (work.scratch() / "places").open("w+b") as file:
        file.write(np.int64(-1).data)  # since an empty file cannot be mapped
        for block, _, (found, flags, places) in search_in_order(snapshot, batches, search, work, "searching"):
            if block.number == 0:
                first_stretch, stretches = stretches, stretches + block.text.units // _STRETCH + 1
            np.add.at(counts, found, flags.astype(np.int64))
            file.write((places + first_stretch).data)
        file.flush()
        (places := np.asarray(np.memmap(file, np.int64, "r+"))).sort()
    starts = places.searchsorted(np.arange(len(names) + 1) << 32)

    def seen(name: str) -> Sighting:
        row = bisect_left(names, name)
        return Sighting(places[starts[row] : starts[row + 1]], *counts[row].tolist())

    return seen
