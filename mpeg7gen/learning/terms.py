"""The controlled terms that people mean by what they type. What is no such term stays their own."""

from functools import cache
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

from mpeg7gen.model.broadcast import Topic
from mpeg7gen.storage.tables import plain, read_table
from mpeg7gen.weights.fitted import shipped_model


def topic_named(name: str) -> Topic:
    return _media_topics().get(plain(name)) or Topic(f"urn:x-mpeg7gen:cs:Topic:{quote(name, safe='')}", name, 1.0)


def genre_term(name: str) -> str:
    ours: list[str] = shipped_model("genres").arrays["terms"].tolist()
    return next((term for term in ours if term and plain(term) == plain(name)), name)


@cache
def _media_topics() -> dict[str, Topic]:
    path = Path(str(files("mpeg7gen.weights") / "topics.tsv"))
    rows = (row.cells for row in read_table(path, {"name": (), "uri": ()}, required=[["name"], ["uri"]]).rows)
    return {plain(row["name"]): Topic(row["uri"], row["name"], 1.0) for row in rows}
