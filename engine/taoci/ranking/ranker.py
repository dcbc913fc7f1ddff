"""The ranker: all that a score depends on besides the text, as one value that scoring passes around."""

from functools import cache
from typing import NamedTuple

from taoci.cutting.segmenter import Segmenter
from taoci.lexicon.dictionary import Dictionary, general_dictionary
from taoci.ranking import settings
from taoci.ranking.network import Model


class Ranker(NamedTuple):
    model: Model
    dictionary: Dictionary
    segmenter: Segmenter  # fine-grained, and with no word list
    version: str  # equal versions give equal scores


@cache
def shipped_ranker() -> Ranker:
    return Ranker(Model.load(settings.MODEL_FILE), general_dictionary(), Segmenter(grain="fine"), settings.version())
