import hashlib
import re
import subprocess
import sys
from dataclasses import fields, replace
from fractions import Fraction
from xml.dom import minidom

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from mpeg7gen.formats.mpeg7 import NewerFormat, Record, read, read_record, render, validate, write
from mpeg7gen.formats.mpeg7.analyses import SECTIONS
from mpeg7gen.model.description import ANALYSIS_NAMES, Description, Failed
from mpeg7gen.model.errors import InvalidDescription
from mpeg7gen.model.shots import TransitionKind
from mpeg7gen.model.text import clean_text
from mpeg7gen.model.time import Span
from tests.descriptions import descriptions, example_description


@settings(max_examples=60)
@given(descriptions())
def test_reading_gives_back_what_was_written(tmp_path_factory, description):
    xml = tmp_path_factory.mktemp("written") / "a.mpeg7.xml"
    write(description, xml)
    again = read(xml)
    assert again == description
    assert [each.content.read_bytes() for each in again.assets] == [each.content.data for each in description.assets]
    assert validate(xml) == []
    assert read_record(xml) == Record(
        description.master,
        description.provenance,
        description.identifier,
        description.title,
        failed=tuple(name for name, outcome in description.outcomes.items() if isinstance(outcome, Failed)),
        edited=False,
    )


@settings(max_examples=25)
@given(descriptions())
def test_the_official_schemas_accept_what_is_written(tmp_path_factory, official_schema, description):
    xml = tmp_path_factory.mktemp("written") / "a.mpeg7.xml"
    write(description, xml)
    assert validate(xml, extra_schema=official_schema) == []


def test_every_analysis_in_the_model_has_a_section():
    assert set(SECTIONS) == {field.name for field in fields(Description)} & set(ANALYSIS_NAMES)


@given(st.text(st.characters(codec=None) | st.characters(max_codepoint=32) | st.characters(categories=["Cs"])))
def test_xml_can_hold_any_cleaned_text(text):
    element = etree.Element("a")
    element.text = clean_text(text)
    assert (etree.fromstring(etree.tostring(element)).text or "") == clean_text(text)


def test_text_stays_text_and_only_forbidden_characters_are_replaced(xml):
    example = example_description()
    master = replace(example.master, name="caf\udce9.mxf")
    write(replace(example, master=master, title="</Title> & é\t😀\x07", keyframes=Failed("\x00\uffff")), xml)
    again = read(xml)
    assert (again.master.name, again.title) == ("caf\ufffd.mxf", "</Title> & é\t😀\ufffd")
    assert again.keyframes == Failed("\ufffd\ufffd")


def test_neighbours_still_meet_when_a_time_is_rounded(xml):
    first, second, third = example_description().shots
    cut = Fraction(402, 100)  # 100.5 frames
    shots = (replace(first, span=Span(0, cut)), replace(second, span=Span(cut, second.span.end)), third)
    write(example_description(shots=shots), xml)
    assert read(xml).shots[0].span.end == read(xml).shots[1].span.start == Fraction(101, 25)


REFORMATTINGS = {
    "windows line endings": lambda document: document.replace(b"\n", b"\r\n"),
    "byte order mark": lambda document: b"\xef\xbb\xbf" + document,
    "tabs": lambda document: document.replace(b"  ", b"\t"),
    "one line": lambda document: b"".join(line.strip() for line in document.splitlines()),
    "single quotes": lambda document: document.replace(b'"', b"'"),
    "sorted attributes, end tags": lambda document: etree.tostring(etree.fromstring(document), method="c14n"),
    "another indenter, utf-16": lambda document: minidom.parseString(document).toprettyxml(encoding="utf-16"),
}


@pytest.mark.parametrize("reformat", REFORMATTINGS.values(), ids=REFORMATTINGS)
def test_reformatting_is_not_an_edit(xml, reformat):
    xml.write_bytes(reformat(xml.read_bytes()))
    assert read(xml) == example_description()
    assert validate(xml) == []
    assert not read_record(xml).edited


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("<Mpeg7 ", "<!-- checked --><Mpeg7 "),
        ("</Mpeg7>", "</Mpeg7><!-- checked -->"),
        ("Evening news", "Evening<!-- or late? --> news"),
        (">100<", ">\n  1<!-- cut -->00 <"),
        ("<Name>dissolve</Name>", ""),
        ('id="shot-1"', 'id="opening"'),
        ('name="digest"', 'name="was-digest"'),
        ("<Title>", '<Title type="seriesTitle">News</Title><Title>'),
        ("</Title>", "</Title><Abstract><FreeTextAnnotation>Floods</FreeTextAnnotation></Abstract>"),
    ],
)
def test_an_edit_that_leaves_the_facts_alone_is_read_and_shows(xml, edit, old, new):
    edit(old, new)
    assert read(xml) == example_description()
    assert read_record(xml).edited
    assert read_record(xml).title == "Evening news"


def test_corrections_are_read(xml, edit):
    edit("Evening news", "Late news")
    edit("Transition:dissolve", "Transition:wipe")
    assert validate(xml) == []
    assert (read(xml).title, read(xml).shots[1].transition.kind) == ("Late news", TransitionKind.WIPE)
    assert read_record(xml).edited


def test_an_edit_that_spoils_the_results_still_has_a_record(xml, edit):
    edit(">100<", ">soon<")
    assert read_record(xml).edited


def test_a_prefixed_document_is_read(xml):
    text = xml.read_text("utf-8").replace(' xmlns="urn:mpeg:mpeg7:schema:2004"', "").replace("</", "\0")
    text = text.replace("<", "<mpeg7:").replace("\0", "</mpeg7:").replace("<mpeg7:?", "<?")
    xml.write_text(text.replace('xsi:type="', 'xsi:type="mpeg7:'), "utf-8")
    assert read(xml) == example_description()
    assert validate(xml) == []


def test_the_digest_follows_the_documented_recipe():
    """Descriptions that users hold would all look edited if it changed."""

    document = render(example_description(), "a.mpeg7.xml").decode()
    stated = re.search('name="digest" value="(.*?)"', document)[1]
    canonical = etree.tostring(etree.fromstring(document.replace(stated, "").encode()), method="c14n")
    assert stated == hashlib.sha256(re.sub(rb">\s+<", b"><", canonical)).hexdigest()


@pytest.mark.parametrize("reader", [read, read_record])
def test_a_newer_format_asks_for_an_upgrade(xml, edit, reader):
    edit('"formatVersion" value="1"', '"formatVersion" value="99"')
    edit("<MediaInformation>", "<Novelty/><MediaInformation>")
    with pytest.raises(NewerFormat, match=r"format version is 99.*upgrade"):
        reader(xml)
    [problem] = validate(xml)
    assert "upgrade" in problem.cause


@pytest.mark.parametrize("reader", [read, read_record])
def test_a_missing_file_is_named(tmp_path, reader):
    with pytest.raises(InvalidDescription, match=r"gone\.xml: No such file"):
        reader(tmp_path / "gone.xml")


@pytest.mark.parametrize("module", ["formats.exports", "formats.mpeg7", "cli.catalogue_commands"])
def test_importing_loads_no_heavy_library(module):
    loaded = subprocess.check_output([sys.executable, "-c", f"import sys, mpeg7gen.{module}; print(*sys.modules)"])
    assert {"numpy", "av", "cv2", "opentimelineio", "flask", "sqlite3"} & set(loaded.decode().split()) == set()
