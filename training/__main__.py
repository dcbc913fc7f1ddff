"""Get the open texts, have the teachers annotate them, and rewrite the segmenter's model and the ranking's.

The work folder keeps downloads/, texts/, teachers/ and silver/, and a stage whose files are there is skipped.
To use a local clone of a source, put it or a link to it at downloads/OWNER+NAME.
"""

import argparse
from pathlib import Path

from taoci.cutting.model import MODEL_FILE as SEGMENTER_FILE
from taoci.ranking.settings import MODEL_FILE as RANKING_FILE
from training import silver
from training.labelled.exercises import LabelledText
from training.labelled.sources import LABELLED_SOURCES
from training.lessons import Text
from training.model import build_model
from training.segmenter.model import train_segmenter
from training.sources import SOURCES
from training.string_labels import labels_in
from training.teachers import Teachers
from training.texts import avoided_runs, text_of

_TRUST_IN_MODERN = 0.7  # a genre in which the teachers are trusted less is old Chinese


def main() -> None:
    parser = argparse.ArgumentParser("python -m training", description=__doc__)
    parser.add_argument("work", type=Path, metavar="WORK_FOLDER")
    parser.add_argument("--avoid", nargs="+", default=[], type=Path, help="drop the lines that overlap these texts")
    parser.add_argument("--only", choices=("segmenter", "ranking"), help="leave the other model as it is")
    options = parser.parse_args()
    downloads, plain, annotated = folders = [options.work / name for name in ("downloads", "texts", "silver")]
    for folder in folders:
        folder.mkdir(parents=True, exist_ok=True)

    avoided = avoided_runs(options.avoid)
    files = {source: (plain / f"{source.name}.txt", annotated / f"{source.name}.npz") for source in SOURCES}
    for source in SOURCES + LABELLED_SOURCES:
        if not (text := plain / f"{source.name}.txt").exists():
            text.write_text(text_of(source, downloads, avoided), "utf-8")
    teachers = Teachers(options.work / "teachers")
    if jobs := [job for job in files.values() if not job[1].exists()]:
        teachers.annotate(jobs)
    texts = [Text((source.name,), source.genre, silver.load(path)) for source, (_, path) in files.items()]
    headwords = teachers.headwords()
    if options.only != "ranking":  # first, since the ranking reads the segmenter's cuts
        train_segmenter(
            [(text.silver, text.genre.trust < _TRUST_IN_MODERN) for text in texts], headwords, SEGMENTER_FILE
        )
    if options.only != "segmenter":
        names = (source.name for source in SOURCES + LABELLED_SOURCES if labels_in(source.name))
        labelled = [LabelledText(name, (plain / f"{name}.txt").read_text("utf-8"), labels_in(name)) for name in names]
        build_model(texts, labelled, headwords).save(RANKING_FILE)


if __name__ == "__main__":
    main()
