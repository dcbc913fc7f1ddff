"""Grade the cast lists of novels: are the main characters persons, and do the main places and groups have their kind?

quality_kinds.tsv has a line for each novel: its set, its title, and its main characters, places and organizations.
A language model named them from its knowledge of the books. quality_common/persons.txt says which of the words
listed as persons are people. Words that it has no label for yet are printed, to be added there.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import taoci
from quality_common import labels_of

COMMONEST = 50


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("novels", type=Path, help="BlankRain/ebooks")
    parser.add_argument("--set", choices=("development", "test"), default="test")
    parser.add_argument("--errors", action="store_true", help="print the words of the wrong kind")
    options = parser.parse_args()
    labels, results = labels_of("persons"), defaultdict[str, list[bool]](list)
    for line in Path(__file__).with_suffix(".tsv").read_text("utf-8").splitlines():
        its_set, title, *names = line.split("\t")
        if its_set != options.set:
            continue
        words = taoci.discover(sorted(options.novels.glob(f"{title}[-_(]*"))[:1], sort="count", jobs=1)
        kinds, errors = {word.word: word.kind for word in words}, []
        for kind, of_kind in zip(("person", "place", "organization"), names, strict=True):
            wanted = of_kind.strip("-").split()
            measure = "Main characters that are persons" if kind == "person" else "Main places and organizations"
            results[measure] += (kinds.get(name) == kind for name in wanted)
            errors += (f"{name} ({kinds.get(name, 'unlisted')})" for name in wanted if kinds.get(name) != kind)
        persons = [word.word for word in words if word.kind == "person"][:COMMONEST]
        results["Commonest persons that are people"] += (labels.get(word) == "word" for word in persons)
        if unlabelled := [word for word in persons if word not in labels]:
            print(f"persons, listed, no label: {'，'.join(unlabelled)}")
        if options.errors:
            print(title, *errors, "| no people:", *(word for word in persons if labels.get(word, "word") != "word"))
    print("| Measure | Right | Share |\n|---|--:|--:|")
    for measure, right in results.items():
        print(f"| {measure} | {sum(right)} of {len(right)} | {sum(right) / len(right):.1%} |")


if __name__ == "__main__":
    main()
