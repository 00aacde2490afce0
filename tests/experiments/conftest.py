import gzip
import json
import random
import shutil
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples" / "clef-en-nl.toml"

# Subjects whose English and Dutch words share no spelling, so that only a model can link them.
SUBJECTS = [
    {"en": "river flood dike shore rain barge", "nl": "stroom overstroming waterkering oever bui schuit"},
    {"en": "money loan debt savings wage tax", "nl": "geld lening schuld spaarpot loon belasting"},
    {"en": "doctor nurse illness wound fever cure", "nl": "arts zuster ziekte letsel koorts patiënt"},
    {"en": "farmer cow wheat barn harvest plough", "nl": "boer koe tarwe schuur oogst akker"},
]


@pytest.fixture
def clef_experiment(tmp_path):
    """The shipped CLEF experiment, unchanged, beside look-alikes of every file that it names."""
    draw = random.Random(0)

    def pair(subject):
        words = [SUBJECTS[subject][language].split() for language in ("en", "nl")]
        chosen = draw.choices(range(6), k=20)
        return dict(zip(("en", "nl"), (" ".join(side[word] for word in chosen) for side in words), strict=True))

    def write(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        data = text.encode("latin-1" if name.startswith("clef") else "utf-8")
        (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)

    debates, articles = ([pair(number % 4) for number in range(40)] for _ in range(2))
    for language, first_id in (("en", 100), ("nl", 900)):
        chapters = [
            f'<CHAPTER ID={number}>\nAgenda\n<SPEAKER ID={number} NAME="A">\n{texts[language]}\n'
            for number, texts in enumerate(debates, 1)
        ]
        write(f"europarl/txt/{language}/ep-00-01-17.txt", "".join(chapters))
        pages = [{"id": str(first_id + number), "text": texts[language]} for number, texts in enumerate(articles)]
        write(f"wikipedia/{language}/wiki_00", "".join(json.dumps(page) + "\n" for page in pages))
    write("wikipedia/en-nl.tsv", "".join(f"{100 + number}\t{900 + number}\n" for number in range(40)))

    newspapers = {
        "latimes94/la010194.gz": ("en", "LA", "<TEXT><P>{}</P></TEXT>"),
        "glasgow-herald95/950101.sgml": ("en", "GH", "<TEXT>{}</TEXT>"),
        "nrc94-95/nh19940101.sgml": ("nl", "NH", "<BODY><TE><P>{}</P></TE></BODY>"),
        "ad94-95/ad19940101.sgml": ("nl", "AD", "<BODY><LE><P>{}</P></LE></BODY>"),
    }
    for name, (language, prefix, body) in newspapers.items():
        stories = [
            f"<DOCNO> {prefix}-{subject} </DOCNO>\n{body.format(pair(subject)[language])}" for subject in range(4)
        ]
        write(f"clef/{name}", "".join(f"<DOC>\n{story}\n</DOC>\n" for story in stories))

    for year, first in ((2001, 41), (2002, 91), (2003, 141)):
        for language, prefixes in (("en", ["LA", "GH"] if year == 2003 else ["LA"]), ("nl", ["NH", "AD"])):
            tag, topics, qrels = language.upper(), "", ""
            for subject, words in enumerate(SUBJECTS):
                title, description = words[language].split(" ", 1)
                topics += f"<top>\n<num> C{first + subject:03} </num>\n<{tag}-title> {title} </{tag}-title>\n"
                topics += f"<{tag}-desc> {description} </{tag}-desc>\n</top>\n"
                grade = 0 if (language, subject) == ("en", 3) else 1  # as at CLEF, a topic with nothing relevant
                qrels += "".join(f"{first + subject} 0 {prefix}-{subject} {grade}\n" for prefix in prefixes)
            write(f"clef/{year}/topics.{language}.txt", topics)
            write(f"clef/{year}/qrels.{language}", qrels)
    return Path(shutil.copy(EXAMPLE, tmp_path))


@pytest.fixture
def edit(clef_experiment):
    """Replaces text in the experiment file."""

    def replace(old, new):
        text = clef_experiment.read_text(encoding="utf-8")
        assert old in text
        clef_experiment.write_text(text.replace(old, new, 1), encoding="utf-8")

    return replace
