"""Search by words and by structure."""

import json
import unicodedata
from fractions import Fraction

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mpeg7gen.catalogue import search
from mpeg7gen.catalogue.kinds import MomentKind
from mpeg7gen.catalogue.scope import Scope
from mpeg7gen.catalogue.words import composed, units_of
from mpeg7gen.model.genres import Genre
from mpeg7gen.model.scenes import Machine, PotentialSequence, ShotFeatures, SoundShares, Structure
from mpeg7gen.model.shots import Shot
from mpeg7gen.model.text import clean_text
from tests.catalogue.archive import saying
from tests.descriptions import example_description, frames, full_description

SHARING_THE_ARCHIVE = settings(max_examples=60, suppress_health_check=list(HealthCheck))


@pytest.mark.parametrize(
    ("words", "kind", "start", "snippet"),
    [
        ("good", "speech", 2.2, "[Good] evening."),
        ("master", "text", 4.4, "Harbour [master]"),
        ("service", "headline", 0, "New ferry enters [service]"),
        ("timetable", "keyword", 0, "ferry, [timetable], economy, business and finance"),
        ("boat", "object", 8, "[boat]"),
        ("anchor", "category", 4, "[anchor]"),
        ("news-0042", "title", 0, "Evening news · a.mxf · [NEWS-0042]"),
    ],
)
def test_each_kind_of_moment_is_found(archive, words, kind, start, snippet):
    archive.put("a.mxf", full_description())
    archive.update()
    assert archive.found(words) == [("a.mxf", kind, start, snippet)]


@pytest.mark.parametrize(
    ("words", "marked"),
    [
        ("ETE", "Un [été] chaud"),
        (unicodedata.normalize("NFD", "été"), "L'[ETE]"),
        ("l'été", "C'est [l\u2019été]"),
        ("strasse", "Die [Straße]"),
        ("lodz coeur", "[Łódź], mon [cœur]"),
        ("istanbul", "[İSTANBUL]"),
        ("viet", "[Việt] Nam"),
        ("ΟΔΟΣ", "[οδός]"),
        ("ЕЛКА", "[ёлка]"),
        ("احمد", "[أَحْمَد]"),
        ("שלום", "[שָׁלוֹם]"),
        ("1984", "[১৯৮৪]"),
        ("北京", "今天[北京]天气很好"),
        ("战斗", "旺盛的[戰鬥]力"),
        ("新聞", "[新闻]联播"),
        ("京", "今天北[京]天气"),
        ("好", "天气很[好]"),
        ("北京2008", "在[北京2008]年"),
        ("cctv", "这是[CCTV]新闻"),
        ("新闻联播", "[新闻 联播]"),
        ("ニュース", "今日の[ﾆｭｰｽ]です"),
        ("서울", "[서울]에서"),
        ("ข่าว", "รายงาน[ข่าว]วันนี้"),
        ("น้ำท่วม", "เกิด[น้ำท่วม]หนัก"),
        ("বাংলাদেশ", "আজ [বাংলাদেশের] খবর"),
        ("harb*", "The [harbour]"),
        ("AND near", "[near and] far"),
        ('tokens: (a) NOT "b', "[tokens], [a], [not b]"),
        ("<script>", "a <[script]> tag"),
    ],
)
def test_accents_case_script_and_operators_do_not_matter(archive, words, marked):
    archive.put("b", saying(marked.replace("[", "").replace("]", "")))
    archive.update()
    assert archive.found(words, kinds={MomentKind.SPEECH}) == [("b", "speech", 0, marked)]


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("京北", "北京"),
        ("কাল", "কিল কলা"),
        ("ข่าว", "ขาว"),
        ("かき", "かぎ"),
        ("harb", "harbour"),
        ("ferry OR tram", "ferry"),
        ('"new ferry"', "the ferry is new"),
        ("* ( ) %", "anything"),
    ],
)
def test_other_words_are_not_found(archive, words, text):
    archive.put("b", saying(text))
    archive.update()
    assert archive.found(words) == []


@SHARING_THE_ARCHIVE
@given(st.text(min_size=1, max_size=30).map(clean_text), st.data())
def test_any_run_of_a_texts_words_finds_it(archive, text, data):
    archive.put("b", saying(text))
    archive.update()
    text = composed(text)
    if not (units := units_of(text)):
        assert archive.found(text) == []
        return
    first, last = sorted(data.draw(st.sampled_from(range(len(units)))) for _ in range(2))
    [(*_, snippet)] = archive.found(text[units[first][2] : units[last][3]], kinds={MomentKind.SPEECH})
    assert len(snippet) > len(text)


def test_a_phrase_is_found_across_two_lines_but_not_across_a_pause(archive):
    archive.put("runs on", saying("Today the prime", "minister spoke.", "A prime minister may."))
    archive.put("pauses", saying("Today the prime", "minister spoke.", pause=3))
    archive.update()
    assert archive.found('"prime minister"') == [
        ("runs on", "speech", 0, "Today the [prime minister] spoke."),
        ("runs on", "speech", 2, "A [prime minister] may."),
    ]


def test_a_programme_is_found_by_the_genres_on_its_card(archive):
    archive.put("b", saying("ferry", genres=(Genre("science fiction", 0.4), Genre("sport", 0.14))))
    archive.update()
    assert archive.found("fiction") == [("b", "genre", 0, "science [fiction]")]
    assert archive.found("sport") == []


def test_a_long_text_is_cut_around_its_match(archive):
    archive.put("a", saying("before " * 3000 + "ferry" + " after" * 3000))
    archive.update()
    [(*_, snippet)] = archive.found("ferry")
    assert snippet.startswith("…before ") and snippet.endswith(" after…") and " [ferry] " in snippet
    assert len(snippet) < 260


def test_titles_and_words_in_order_rank_first(archive):
    archive.put("in order", saying("a new ferry"))
    archive.put("title", saying("nothing", title="New ferry"))
    archive.put("apart", saying("the ferry is new"))
    archive.update()
    assert [name for name, *_ in archive.found("new ferry")] == ["title", "in order", "apart"]


@pytest.mark.parametrize("words", ["ferry", "the ferry"])
def test_rounds_reach_every_moment_once(archive, monkeypatch, words):
    for number, count in enumerate((3, 12, 1, 5, 4)):
        archive.put(f"p{number}", saying(*["the ferry", "goes by the", "ferry"] * count, title="The ferry"))
    archive.update()
    at_once = archive.found(words)
    assert len(at_once) == 5 + 2 * 25
    monkeypatch.setattr(search, "ROUND", 7)
    assert sorted(archive.found(words)) == sorted(at_once)


def test_a_search_keeps_to_its_scope(archive):
    key = archive.put("news/a", saying("ferry", title="Ferry"))
    archive.put("films/b", saying("ferry"))
    archive.update()
    for scope in (Scope((("folder", "news"),)), Scope(programme=key)):
        assert [found[:2] for found in archive.found("ferry", scope=scope)] == [
            ("news/a", "title"),
            ("news/a", "speech"),
        ]
    assert archive.found("ferry", scope=Scope(programme="unknown")) == []


def test_sequences_are_measured_and_filtered(archive):
    talk, music = SoundShares(1, 0, 0, 0, 0), SoundShares(0, 0.5, 0.5, 0, 0)
    shots = (
        *(ShotFeatures(frames(25 * n, 25 * n + 25), n % 2, False, talk, 1.0, 1) for n in range(4)),
        ShotFeatures(frames(100, 125), 2, True, music, 0.0, 5),
        ShotFeatures(frames(125, 250), 3, True, talk, 0.4, 2),
    )
    sequences = tuple(PotentialSequence(span, Machine.SPEECH) for span in (frames(0, 100), frames(100, 250)))
    plain = tuple(Shot(each.span, 0.9) for each in shots)
    archive.put("a", example_description(shots=plain, structure=Structure(shots, sequences), events=()))
    client = archive.client()

    def starts(**pattern):
        return [each["start"] for each in client.get("/api/structure", query_string=pattern).json["sequences"]]

    longest = client.get("/api/structure?machine=speech").json["sequences"][0]
    measures = {
        "speech": 83.3,
        "music": 16.7,
        "camera": 66.7,
        "motion": 2.5,
        "cutting": 20,
        "repetition": 0,
        "shots": 2,
    }
    assert {name: longest[name] for name in measures} == measures
    assert starts(machine="speech") == [4, 0]
    assert starts(machine="music") == []
    assert starts(machine="speech", camera_min=50) == starts(machine="speech", cutting_max=30) == [4]
    presets = client.get("/api/presets").json
    assert {name: starts(**preset) for name, preset in presets.items()} == {
        "dialogue": [0],
        "exciting": [],
        "montage": [],
    }


def test_the_command_prints_moments_as_lines_or_json(archive, cli):
    key = archive.put("news/a", saying("Bonsoir", "Un été\u202e chaud", pause=Fraction(3700)))
    (archive.folder / "notes.xml").write_text("<notes/>")
    ran = cli("search", "out", "ETE")
    assert (ran.status, ran.out) == (0, "news/a.mpeg7.xml  1:01:41  speech: Un été\\u202e chaud\n")
    assert "left out notes.xml" in ran.err
    [moment] = json.loads(cli("search", "out", "chaud", "un", "--json").out)
    assert (moment["start"], moment["end"], moment["matches"]) == (3701, 3702, ["Un", "chaud"])
    assert moment["link"] == f"/programmes/{key}?t=3701.0"
    nothing = cli("search", "out", "ete", "--kind", "text", "--json")
    assert (nothing.status, nothing.out, nothing.err) == (0, "[]\n", "mpeg7gen: nothing was found\n")


def test_the_command_says_when_there_is_nothing_to_search(archive, cli):
    ran = cli("search", "out", "ferry")
    assert (ran.status, ran.err) == (0, f"mpeg7gen: {archive.store.location}: has no descriptions to search\n")


def test_the_command_says_when_it_leaves_moments_out(archive, cli):
    archive.put("a", saying(*["ferry"] * 5))
    limited = cli("search", "out", "ferry", "--limit", 2)
    assert len(limited.written) == 2 and "first 2" in limited.err
    assert len(cli("search", "out", "ferry", "--limit", 0).written) == 5


def test_the_command_answers_while_another_process_indexes(archive, cli, monkeypatch):
    monkeypatch.setattr("mpeg7gen.cli.catalogue_commands._PATIENCE_SECONDS", 0)
    archive.put("a", saying("ferry"))
    archive.update()
    with archive.index.turn(patience=0), archive.index.transaction(writing=True):
        ran = cli("search", "out", "ferry", "--state", archive.state)
    assert (ran.status, len(ran.written)) == (0, 1)
    assert "still indexing" in ran.err


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (("search", "absent", "ferry"), 1, "absent: there is no such folder"),
        (("search", "out", "x" * 501), 2, "at most 500 characters"),
        (("serve", "out", "--media", "absent"), 1, "absent: there is no such folder"),
        (("serve", "out", "--host", "0.0.0.0"), 2, "MPEG7GEN_TOKEN"),
        (("serve", "out", "--host", "", "--token", " "), 2, "MPEG7GEN_TOKEN"),
        (("serve", "out", "--public-url", "https://example.org/catalogue"), 2, "a host alone"),
    ],
)
def test_wrong_calls_get_a_message(archive, cli, monkeypatch, arguments, status, message):
    monkeypatch.delenv("MPEG7GEN_TOKEN", raising=False)
    ran = cli(*arguments)
    assert ran.status == status and message in ran.err
