"""The stock of real words and names that disguises plant, gathered from the open texts and from CC-CEDICT."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from random import Random

from taoci.text.characters import HAN_CHARACTER
from training.headwords import Headwords, Sort
from training.silver import Silver, spelled
from training.string_labels import withheld

_HAN = re.compile(f"{HAN_CHARACTER}+")
_TITLE = re.compile(f"(?<=《){HAN_CHARACTER}{{2,9}}(?=》)")
_SHELF = 3_000  # words
_PLANTED_SORTS = (Sort.PERSON, Sort.PLACE, Sort.ORGANIZATION, Sort.NOUN, Sort.SCIENCE, Sort.VERB, Sort.SLANG)

# Lists of words, by these names:
# - a tag and a length, such as n2: the texts' words, the commonest first;
# - surname, given and foreign: the characters and parts of the texts' names;
# - title: what the texts put in 《》;
# - the name of a Sort, such as PLACE: headwords that the texts lack, so that the model can be shown them as new.
# A bar marks where a fine-grained segmenter would cut a title or a headword.
Stock = dict[str, list[str]]


def gather_stock(texts: Iterable[Silver], headwords: Headwords) -> Stock:
    uses: defaultdict[str, Counter[str]] = defaultdict(Counter)
    seen = set[str]()
    for text in texts:
        for (word, tag), starts in text.words(text.fine).items():
            seen.add(word)
            if _HAN.fullmatch(word):
                uses[f"{tag}{len(word)}"][word] += len(starts)
        for word, tag in text.words(text.coarse):
            seen.add(word)
            if tag == "PER" and "·" in word:
                uses["foreign"].update(part for part in word.split("·") if len(part) > 1 and _HAN.fullmatch(part))
        for title in _TITLE.finditer(spelled(text.chars)):
            cuts = text.fine[title.start() : title.end()].tolist()
            uses["title"]["".join("|" * cut + char for cut, char in zip(cuts, title[0], strict=True)).lstrip("|")] = 1
    for name in sorted(uses["PER3"].keys() - uses["foreign"].keys()):
        uses["surname"][name[0]] += 1
        uses["given"].update(name[1:])
    stock = {shelf: [word for word, _ in words.most_common(_SHELF)] for shelf, words in uses.items()}
    # Common surnames are drawn more often, though less so than in life, since a story may have any.
    stock["surname"] = [char for char, times in uses["surname"].most_common(200) for _ in range(int(times**0.6))]
    stock["title"] = [title for title in uses["title"] if len(title) > 3 or title.replace("|", "") not in headwords]
    stock |= _headword_shelves(headwords, seen)
    return {shelf: words for shelf, words in stock.items() if words}


def stocked_headwords(stock: Stock) -> set[str]:
    return {word.replace("|", "") for sort in _PLANTED_SORTS for word in stock.get(str(sort.name), ())}


def _headword_shelves(headwords: Headwords, seen: set[str]) -> Stock:
    """Half of the unseen headwords. The model's tables are counted from the others, so they give no answer away."""
    unseen = [word for word in headwords if word not in seen and _HAN.fullmatch(word)]
    unseen = [word for word, is_withheld in zip(unseen, withheld(unseen), strict=True) if not is_withheld]
    chosen = Random(0).sample(unseen, len(unseen) // 2)

    def with_bars(word: str) -> str:
        for cut in range(2, len(word) - 1):
            if word[:cut] in seen and word[cut:] in headwords and not headwords[word] & Sort.PERSON:
                return f"{word[:cut]}|{with_bars(word[cut:]) if word[cut:] not in seen else word[cut:]}"
        return word

    return {str(sort.name): [with_bars(word) for word in chosen if headwords[word] & sort] for sort in _PLANTED_SORTS}
