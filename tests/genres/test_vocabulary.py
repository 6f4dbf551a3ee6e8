import re
from pathlib import Path

import pytest
from lxml import etree

from fitting.genres.start import VOCABULARY
from mpeg7gen.analysis.genres.signs import Signs
from mpeg7gen.model.genres import EBU_GENRES, Definition
from mpeg7gen.pipeline.genre_vocabulary import read_vocabulary
from mpeg7gen.storage.tables import InvalidTable


def test_ebu_terms_are_those_of_its_list(shared):
    scheme = etree.parse(shared / "standards/xsd/cs/ebu_ContentGenreCS.xml").getroot()
    valid = {
        f"{scheme.get('uri')}:{term.get('termID')}": term.findtext("Name").strip().casefold()
        for term in scheme.iter("Term")
        if term.findtext("ValidityFlag", "").strip() == "1"
    }
    assert {genre.uri: genre.name.casefold() for genre in EBU_GENRES.values()}.items() <= valid.items()


def test_the_model_holds_the_vocabulary(judge):
    knowledge = judge.knowledge
    assert knowledge.terms.tolist() == list(VOCABULARY)
    for number, genre in enumerate(VOCABULARY.values()):
        assert (knowledge.shows_of == number).sum() == len(genre["shows"])
        assert (knowledge.says_of == number).sum() == len(genre["says"])
        assert knowledge.signs[:, number] == pytest.approx(Signs(**{"always": 0} | genre.get("signs", {})))


def test_the_manual_lists_each_term_with_its_ebu_number():
    page = (Path(__file__).parents[2] / "docs/genres.md").read_text()
    listed = dict(re.findall(r"^\| `([a-z-]+)` \|[^|]+\| ?([\d.]*)[^|]*\|[^|]*\|$", page, re.MULTILINE))
    numbers = {term: genre.number for term, genre in EBU_GENRES.items()}
    assert listed == dict.fromkeys(VOCABULARY.keys() - {""}, "") | numbers


def test_a_vocabulary_is_read_as_a_spreadsheet_saves_it(tmp_path):
    path = tmp_path / "ours.csv"
    path.write_text('\ufeffOur genres;\r\n;\r\nGenre;Definition\r\nFußball; Spiele,  live\r\n;\r\nOper;""\r\n')
    assert read_vocabulary(path) == (Definition("Fußball", "Spiele, live"), Definition("Oper", ""))


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("", "no terms"),
        (",Matches", "line 2 has no term"),
        ("Talk show,Guests\ntalk-show,Hosts", "line 3 describes 'talk-show' again"),
        ("a," + "long " * 500, "line 2 has more than"),
        ("\n".join(f"t{number},x" for number in range(2001)), "the limit is 2000"),
    ],
    ids=range(5),
)
def test_a_faulty_vocabulary_is_refused(tmp_path, rows, message):
    path = tmp_path / "ours.csv"
    path.write_text(f"term,description\n{rows}\n")
    with pytest.raises(InvalidTable, match=message):
        read_vocabulary(path)
