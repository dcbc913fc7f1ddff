import numpy as np
import pytest
from training.segmenter import model, patterns
from training.segmenter.labels import CUT, JOIN, OPEN, labels_of
from training.silver import written

from taoci.cutting.decoding import mark_words
from taoci.cutting.listed import NOTHING_LISTED
from taoci.cutting.model import load_model, shipped_model
from taoci.cutting.sentences import points_of


@pytest.mark.parametrize(
    ("notation", "labels"),
    [
        ("经济|发展/n", [CUT, JOIN, CUT, JOIN]),  # either teacher's cut counts
        ("全|国/n", [CUT, JOIN]),  # unless a dictionary has the whole
        ("一|个/m", [CUT, CUT]),
        ("支气|管哮喘/nz", [CUT, OPEN, OPEN, OPEN, OPEN]),  # scraps teach nothing
        ("岑望舒道/PER ：/w", [CUT, JOIN, JOIN, CUT, CUT]),
    ],
)
def test_the_teachers_cuts_are_reconciled(notation, labels):
    general = dict.fromkeys(["经济", "发展", "全国", "一个"], "n")
    assert labels_of(written(f"{notation} \n/w"), general, set(), False).tolist() == [*labels, CUT]


def test_a_trained_model_cuts_as_it_was_taught(tmp_path, monkeypatch):
    monkeypatch.setattr(model, "character_table", lambda: shipped_model().characters)
    monkeypatch.setattr(patterns, "source_lines", lambda: ["灯塔 9 n"])
    words, random = ["苔灯", "潮汐币", "的", "捕雾帆", "灯塔", "了", "雾屿"], np.random.default_rng(0)
    lines = [random.choice(words, 6).tolist() for _ in range(200)]
    text = written(" ".join(f"{word}/n" for line in lines[1:] for word in [*line, "\n"]))
    model.train_segmenter([(text, False)], set(), tmp_path / "model.npz")
    trained = load_model(tmp_path / "model.npz")
    starts = mark_words(points_of("".join(lines[0])), trained, NOTHING_LISTED)
    assert np.flatnonzero(starts).tolist() == np.cumsum([0, *map(len, lines[0])]).tolist()
