"""Grade the commonest words of a text: are the listed ones right, and are the real ones listed?

Two sets of strings are graded: the 200 commonest new words of the default list, and the 200 commonest cohesive
strings that it lacks. quality_common/NAME.txt holds a text's model-labelled strings, under the headings [word],
[fragment] and [phrase]. Strings that have no label yet are printed, to be added there.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import taoci

HEAD = 200
LEAST_USES = 20
LEAST_PMI, LEAST_ENTROPY = 6, 1  # of a cohesive string
COLUMNS = "| Text | Words | New | Commonest new: accepted | Fragments | Common words listed | Common new words listed |"


def labels_of(name: str) -> dict[str, str]:
    path, labels, label = Path(__file__).with_suffix("") / f"{name}.txt", {}, ""
    for line in path.read_text("utf-8").splitlines() if path.exists() else ():
        if line.startswith("["):
            label = line.strip("[]")
        else:
            labels |= dict.fromkeys(line.split("，"), label)
    return labels


def grade(name: str, index: taoci.Index, show_errors: bool = False) -> str:
    listed, new = list(index.words(sort="count")), list(index.words(sort="count", new=True))
    is_listed, is_new = {word.word for word in listed}, {word.word for word in new}
    cohesive = index.words(min_count=LEAST_USES, min_pmi=LEAST_PMI, min_entropy=LEAST_ENTROPY, sort="count")
    head, unlisted = new[:HEAD], [word for word in cohesive if word.word not in is_listed][:HEAD]
    labels = labels_of(name)

    def having(words: Sequence[taoci.Word], *wanted: str | None) -> list[str]:
        return [word.word for word in words if labels.get(word.word) in wanted]

    # Recall counts only strings so common that both labelled sets reach down to them.
    floor = max([LEAST_USES, *(words[-1].count for words in (head, unlisted) if len(words) == HEAD)])
    found = having([word for word in head if word.count >= floor], "word")
    missed = having([word for word in unlisted if word.count >= floor], "word")
    known = sum(word.count >= floor and word.word not in is_new for word in listed)
    shown = {"listed, no label": having(head, None), "unlisted, no label": having(unlisted, None)}
    if show_errors:
        shown |= {"wrong": having(head, "fragment", "phrase"), "missed": having(unlisted, "word")}
    for title, words in shown.items():
        print(f"{name}, {title}: {'，'.join(words)}\n" if words else "", end="")
    accepted, fragments = len(having(head, "word")) / len(head), len(having(head, "fragment"))
    recalls = (f"{right / max(1, right + len(missed)):.1%}" for right in (known + len(found), len(found)))
    return f"| {name} | {len(listed):,} | {len(new):,} | {accepted:.1%} | {fragments} | {' | '.join(recalls)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", nargs="+", type=Path, help="files or folders, each named as its file of labels")
    parser.add_argument("--errors", action="store_true", help="print the wrong and the missed words")
    options = parser.parse_args()
    rows = []
    for path in options.texts:
        with taoci.Index.temporary(jobs=1) as index:
            index.add_files([path])
            rows.append(grade(path.stem, index, options.errors))
    print(COLUMNS, "|---" + "|--:" * 6 + "|", *rows, sep="\n")


if __name__ == "__main__":
    main()
