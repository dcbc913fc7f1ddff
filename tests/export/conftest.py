import numpy as np
import pytest


@pytest.fixture
def page():
    """A page of these words, with plausible figures unless they are given."""

    def page(words, forms=None, **columns):
        figures = {
            "count": 10,
            "pmi": 7.123456,
            "left_entropy": 1.0,
            "right_entropy": 2.5,
            "score": 0.9,
            "kind": "noun",
        }
        return {
            "word": np.array(words, dtype=str),
            **{name: np.broadcast_to(value, len(words)) for name, value in (figures | columns).items()},
            **({} if forms is None else {"forms": np.fromiter(forms, object, len(words))}),
        }

    return page
