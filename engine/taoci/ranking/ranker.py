"""The ranker: the model and the dictionary that a score depends on, as one value that scoring passes around."""

from functools import cache
from typing import NamedTuple

from taoci.lexicon.dictionary import Dictionary, general_dictionary
from taoci.ranking import settings
from taoci.ranking.network import Model


class Ranker(NamedTuple):
    model: Model
    dictionary: Dictionary
    version: str  # equal versions give equal scores


@cache
def shipped_ranker() -> Ranker:
    return Ranker(Model.load(settings.MODEL_FILE), general_dictionary(), settings.version())
