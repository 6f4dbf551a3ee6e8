import re
from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mpeg7gen.formats.labels import labels_of, render_labels, render_rows
from mpeg7gen.formats.labels_reader import LabelFile, read_labels
from mpeg7gen.formats.labels_times import Timing
from mpeg7gen.model.labels import Label
from mpeg7gen.model.time import Span
from mpeg7gen.storage.tables import InvalidTable
from tests.descriptions import full_description

NTSC = Fraction(30000, 1001)
CLEAN = [Label("commercial", Span(0, Fraction("62.5"))), Label("audio", Span(1, 1234), "speech-over-music")]


def ends(path, timing=None):
    return [label.span.end for label in LabelFile(path).labels(timing)]


@pytest.mark.parametrize(
    "text",
    [
        "kind,start,end,label\ncommercial,0,62.5,\naudio,1,1234,speech-over-music",
        "\ufeffKind;Start;End;Label\r\nCommercial;0;62,5;\r\nAUDIO;1,0;1.234,0;Speech over music\r\n;;;\r\n",
        "sep=\t\nTape 7\n\nLABEL\tStart (s)\tEnd (s)\tKind\n\t00:00:00\t00:01:02.5\tcommercials\n"
        "speech_over_music\t0:01\t20:34\taudio",
        'kind, start, end, label, notes\n\naudio, 1 s, "1,234", speech-over-music, "loud, too"\n'
        'commercial,0,"0:01:02,500"\naudio,1.0,"1,234.0",speech-over-music\n# checked',
        "```\nkind,start,end,label\ncommercial,\uff10,62.5\n\uff41udio,1,1234,speech-over-music\n```",
        "kind|start|end|label\rcommercial|12:00:00 AM|12:01:02.5 AM\raudio|1|1 234|speech-over-music",
    ],
)
def test_every_spelling_gives_the_clean_files_labels(tmp_path, text):
    (path := tmp_path / "a.csv").write_bytes(text.encode())
    assert read_labels(path) == CLEAN


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (["shot,0,4", "advert,4,5"], "line 3: there is no kind 'advert'"),
        (["event,0,4,chase"], "line 2: there is no event label 'chase'; choose from dialogue"),
        (["shot,0,four"], "line 2: the end 'four' is not a time"),
        (["shot,-1,4"], "line 2: the start '-1' is not a time"),
        (["shot,0,nan"], "line 2: the end 'nan' is not a time"),
        (["commercial,,,"], "line 2: the start is missing; to say that there is no commercial, give the label none"),
        (["commercial,,,none", "commercial,1,2"], "line 2 says that there is no commercial, but line 3 gives one"),
        (["shot,4,4"], "line 2: the shot ends at 4.000, which is not after its start"),
        (["shot,0,4.2", "shot,4,7"], "line 2: the shot ends at 4.200, but the next, on line 3, starts at 4.000"),
        (["shot,0,5,4,2,"], "line 2 has more cells than the header"),
        (['shot,0,"1,234"'], "line 2: the end '1,234' can be read in two ways"),
        (['shot,"0,5",1.234'], "line 2: the end '1.234' can be read in two ways"),
        (["shot,0,01:30:00"], "line 2: the shot runs to 5400.000 s, but the programme lasts only 2000.000 s"),
        (["shot,0,00:00:04:25"], "line 2: a time has frame 25, but the video has 25 frames a second"),
        (["story,0,4,miscelaneous"], "may be a headline or a slip for miscellaneous"),
        (["genre,,,"], "line 2: a genre row needs a label"),
    ],
)
def test_a_fault_is_named_with_its_line(table, rows, cause):
    with pytest.raises(InvalidTable, match=re.escape(cause)):
        LabelFile(table(*rows)).labels(Timing(Fraction(2000), Fraction(25)))


def test_frame_numbers_are_not_taken_for_seconds(table):
    with pytest.raises(InvalidTable, match=r"Start \(frames\)"):
        LabelFile(table("shot,0,100", header="Kind,Start (frames),End (frames)"))


@pytest.mark.parametrize(
    ("rate", "first", "start", "end", "frames"),
    [
        (25, "10:00:00:00", "10:00:00:00", "10:01:02:12", 1562),
        (25, "10:00:00:00", "00:00:00:00", "00:01:02:12", 1562),
        (25, "00:00:10:00", "00:00:10:00", "00:00:20:00", 250),
        (25, "23:59:59:00", "23:59:59:00", "00:00:01:05", 55),
        (25, None, "00:00:00:00", "00:00:01:05", 30),
        (NTSC, None, "00:00:00;00", "00:10:00;00", 17982),
        (NTSC, None, "00:00:00:00", "00:10:00:00", 18000),
        (NTSC, "01:00:00;00", "01:00:00:00", "01:01:00:02", 1800),
    ],
)
def test_timecode_counts_from_the_masters_own(table, rate, first, start, end, frames):
    labels = LabelFile(table(f"shot,{start},{end}")).labels(Timing(Fraction(700), Fraction(rate), first))
    assert [label.span for label in labels] == [Span(0, frames / Fraction(rate))]


def test_timecode_needs_a_frame_rate_and_lies_after_the_first(table):
    with pytest.raises(InvalidTable, match="no constant frame rate"):
        ends(table("shot,0,00:00:01:05"), Timing(Fraction(9)))
    with pytest.raises(InvalidTable, match="before the master's first timecode"):
        ends(table("shot,09:59:00:00,10:00:01:00"), Timing(Fraction(9), Fraction(25), "10:00:00:00"))


def test_an_export_comes_back_unchanged(tmp_path):
    description = full_description()
    (path := tmp_path / "a.csv").write_bytes(render_labels(description))
    exported = [replace(label, confidence=1.0) for label in labels_of(description)]
    assert read_labels(path, description.media) == exported
    assert len({label.kind for label in exported}) == 10


@given(st.text("'=+-@\"; ,\nab", min_size=1).filter(lambda text: text == text.strip()))
def test_any_term_comes_back_and_never_starts_a_formula(tmp_path_factory, text):
    labels = [Label("topic", Span(0, 1), text)]
    (path := tmp_path_factory.mktemp("terms") / "a.csv").write_bytes(render_rows(labels))
    assert read_labels(path) == labels
    assert not re.match(r'"?[=+\-@]', path.read_text().partition("1.000,")[2])


def test_a_genre_is_the_programmes_unless_it_is_a_storys(table):
    path = table("story,0,70", "genre,0,70,sport", "genre,,,news", "genre,0,97,=local", "genre,0,9999,news")
    genres = [(label.text, label.span.end) for label in LabelFile(path).labels(Timing(Fraction(130)))[1:]]
    assert genres == [("sport", 70), ("news", 130), ("=local", 97)]
    assert ends(table("genre,0,97,news"), Timing(Fraction(100))) == [100]


def test_a_file_can_be_labelled_as_having_none(table):
    labels = LabelFile(table("Commercial,,,None", "story,0,4,Ferry sails"))
    assert labels.kinds == ("commercial", "story")
    assert labels.labels() == [Label("story", Span(0, 4), "news", headline="Ferry sails")]
