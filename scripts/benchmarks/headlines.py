"""Make topics of news stories, for timing a search with queries that nothing was tuned on.

    python -m scripts.benchmarks.headlines DATA/news-fr/train FOLDER

For each <lang>.jsonl.gz it writes <lang>.jsonl, in which a story's first line is a title, and <lang>-verbose.jsonl, in
which its second is the description too.
"""

from itertools import islice
from pathlib import Path

import click
import orjson

from clir_topics.formats import read_documents


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("output", type=click.Path(path_type=Path))
@click.option("--topics", default=260, show_default=True)
def main(folder: Path, output: Path, topics: int) -> None:
    output.mkdir(parents=True, exist_ok=True)
    for path in folder.glob("*.jsonl.gz"):
        stories = [story.text.split("\n") for story in islice(read_documents(path), topics)]
        for suffix, fields in {"": ["title"], "-verbose": ["title", "description"]}.items():
            records = ({"id": number, **dict(zip(fields, lines, strict=False))} for number, lines in enumerate(stories))
            (output / f"{path.name.partition('.')[0]}{suffix}.jsonl").write_bytes(
                b"\n".join(map(orjson.dumps, records))
            )


if __name__ == "__main__":
    main()
