"""The XPaths that importers rely on, taken from the pages that promise them."""

import re
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from lxml import etree

from mpeg7gen.formats.mpeg7 import render
from mpeg7gen.model.description import ANALYSIS_NAMES, Failed
from tests.descriptions import TOPIC, example_description, full_description

NAMESPACES = {"m": "urn:mpeg:mpeg7:schema:2004"}
MANUAL = Path(__file__).parents[2] / "docs/format.md"


def document(description):
    return etree.fromstring(render(description, "a.mxf.mpeg7.xml"))


def find(element, xpath):
    return element.xpath(xpath, namespaces=NAMESPACES)


def texts(elements, *xpaths):
    return [tuple(find(element, f"string({xpath})") for xpath in xpaths) for element in elements]


def test_the_mappings_xpaths_find_the_results(shared):
    root = document(example_description())
    rows = re.findall(
        r"^\| ([\w -]+) \| `(/.+?)` \| \d+ \|", (shared / "standards/MAPPING.md").read_text("utf-8"), re.M
    )
    found = {name: matches for name, xpath in rows if (matches := find(root, xpath))}
    assert set(found) == {"time unit", "shot", "gradual transition", "keyframe", "analysis status"}
    assert found["time unit"] == ["PT1N25F"]
    timing = ("m:MediaTime/m:MediaRelIncrTimePoint", "m:MediaTime/m:MediaIncrDuration", "m:Header/m:Confidence")
    assert texts(found["shot"], *timing) == [("0", "100", "0.99"), ("100", "75", "0.87"), ("200", "50", "0.86")]
    assert texts(found["gradual transition"], *timing, "m:TextAnnotation[@type='transition']//m:WhatObject/@href") == [
        ("175", "25", "0.88", "urn:x-mpeg7gen:cs:Transition:dissolve")
    ]
    assert texts(found["keyframe"], timing[0], "../../@id") == [
        ("50", "shot-1"),
        ("110", "shot-2"),
        ("160", "shot-2"),
        ("225", "shot-3"),
    ]
    assert texts(found["keyframe"], "m:MediaLocator/m:MediaUri") == [
        (f"a.mxf.assets/{asset.name}",) for asset in example_description().assets
    ]
    settings = ("m:Setting[@name='status']/@value", "m:Setting[@name='count']/@value")
    assert texts(found["analysis status"], "substring-after(m:Tool/@href,':Analysis:')", *settings) == [
        ("shots", "found", "3"),
        ("keyframes", "found", "4"),
        *((name, "not-analysed", "") for name in ANALYSIS_NAMES[2:]),
    ]


def test_the_mappings_xpaths_find_the_other_results(shared):
    root = document(full_description())
    rows = re.findall(
        r"^\| ([\w -]+) \| `(/.+?)` \| \d+ \|", (shared / "standards/MAPPING.md").read_text("utf-8"), re.M
    )
    found = {name: find(root, xpath) for name, xpath in rows}
    start, unit = ".//m:MediaRelIncrTimePoint", "m:StructuralUnit/m:Name"
    assert texts(found["camera motion"], start, "local-name(m:AmountOfMotion/*)") == [("0", "Fixed"), ("60", "PanLeft")]
    assert texts(found["shot"], "m:TextAnnotation[@type='shotCategory']//m:Name") == [("",), ("anchor",), ("",)]
    assert texts(found["commercial break"], start) == [("200",)]
    assert texts(found["commercial spot"], start) == [("200",), ("225",)]
    story = "m:CreationInformation/m:Creation/m:Title", "m:TextAnnotation//m:Keyword", "*[@type='topic']//@href"
    assert texts(found["story"], *story) == [("New ferry enters service", "ferry", TOPIC.uri), ("", "", "")]
    assert texts(found["genre"], "substring-after(.//m:WhatObject/@href,':Genre:')", "@confidence") == [
        ("news", "0.81"),
        ("sport", "0.14"),
    ]
    assert texts(found["face"], start, ".//m:Box", "m:Header/m:Confidence") == [("100", "300 90 480 380", "0.97")]
    assert texts(found["object"], "m:TextAnnotation[@type='object']//m:Name") == [("boat",)]
    assert texts(found["on-screen text"], start, "m:Text") == [("110", "Harbour master")]
    assert texts(found["audio class"], start, unit) == [("0", "silence"), ("50", "speech")]
    assert texts(found["transcript"], "m:TextAnnotation[@type='transcript']/*") == [("Good evening.",)]
    assert texts(found["technical cue"], start, unit) == [("0", "bars"), ("0", "tone")]
    assert texts(found["scene"], start) == [("0",), ("200",)]
    assert texts(found["event"], start, unit) == [("0", "dialogue")]
    assert texts(found["summary highlight"], start, "../@order") == [("30", "1"), ("200", "2"), ("55", "1")]
    assert texts(found["summary keyframe"], start, "../m:SourceID") == [("50", "#keyframe-1"), ("225", "#keyframe-4")]


def test_the_manuals_xpaths_give_its_examples():
    root = document(full_description())
    rows = re.findall(r"^\|[^|]+\| `(/[^`]+)` \| `([^`]+)`", MANUAL.read_text("utf-8"), re.M)
    assert len(rows) > 30
    for xpath, example in rows:
        value = find(root, f"string({xpath})")
        assert value.startswith(example[:-1]) if example.endswith("…") else value == example, xpath


def test_the_four_statuses_are_told_apart():
    root = document(example_description(shots=(), keyframes=Failed("out of memory")))
    assert texts(
        find(root, "//m:Instrument")[1:4], "m:Setting[1]/@value", "m:Setting[2]/@name", "m:Setting[2]/@value"
    ) == [
        ("none-found", "count", "0"),
        ("failed", "reason", "out of memory"),
        ("not-analysed", "reason", "switched off in the settings"),
    ]


def test_rates_and_content_follow_the_tracks():
    media = example_description().media
    ntsc, variable = (replace(media.video, frame_rate=rate) for rate in (Fraction(30000, 1001), None))
    roots = [
        document(example_description(media=replace(media, **changes), shots=(), keyframes=()))
        for changes in ({"video": ntsc}, {"video": variable, "audio": ()}, {"video": None})
    ]
    xpaths = ("//@mediaTimeUnit", "//m:Frame/@rate", "//*[@type='frameRate']/*", "//m:MediaProfile/*/m:Content/m:Name")
    assert texts(roots, *xpaths) == [
        ("PT1001N30000F", "29.97", "30000/1001", "Audiovisual"),
        ("PT1N1000F", "", "variable", "Video"),
        ("PT1N1000F", "", "", "Audio"),
    ]


def test_every_ebu_term_in_our_schema_is_in_ebus_lists(shared):
    schema = (MANUAL.parents[1] / "xsd/mpeg7gen_xsd/mpeg7gen.xsd").read_text("utf-8")
    terms = re.findall(r"avdp/(\w+)#([\d.]+)", schema)
    assert terms
    for scheme, number in terms:
        assert number in etree.parse(shared / f"standards/xsd/cs/{scheme}.xml").xpath("//@termID")
