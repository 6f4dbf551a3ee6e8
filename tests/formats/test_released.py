"""What users have stored must keep opening. The files in `released` are never regenerated."""

from dataclasses import replace
from pathlib import Path

from mpeg7gen.formats.mpeg7 import read, read_record
from mpeg7gen.model.description import NotAnalysed
from tests.descriptions import film_description

FORMAT_1 = Path(__file__).parent / "released/format-1.xml"


def test_a_description_of_format_1_opens_whole_and_unedited():
    absent = NotAnalysed("not available in this version")
    expected = film_description(commercials=absent, stories=absent, genres=absent)
    provenance = replace(expected.provenance, tool_version="0.1.0", format_version=1)
    assert read(FORMAT_1) == replace(expected, provenance=provenance)
    assert not read_record(FORMAT_1).edited
