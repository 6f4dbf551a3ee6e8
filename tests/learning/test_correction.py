import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mpeg7gen.formats import mpeg7
from mpeg7gen.formats.labels import render_labels, render_rows
from mpeg7gen.formats.labels_reader import LabelFile
from mpeg7gen.ingest.earlier_results import carried_over, with_earlier_results
from mpeg7gen.ingest.faults import InTheWay
from mpeg7gen.learning.correction import correct
from mpeg7gen.model.broadcast import ShotCategory, StoryKind
from mpeg7gen.model.description import SWITCHED_OFF, Failed
from mpeg7gen.model.genres import Genre
from mpeg7gen.model.labels import Label
from mpeg7gen.model.shots import Shot, TransitionKind
from mpeg7gen.storage.tables import InvalidTable
from tests.descriptions import FRAME, example_description, frames, full_description

FULL = full_description()


def published(description, folder):
    mpeg7.write(description, xml := folder / "a.mxf.mpeg7.xml")
    return mpeg7.read(xml)


@pytest.fixture
def edited(tmp_path):
    """Exports a description, makes these replacements in the export, and writes it back."""

    def edit(*changes, description=FULL, confirm=()):
        text = render_labels(description).decode()
        for old, new in changes:
            assert old in text
            text = text.replace(old, new)
        (path := tmp_path / "a.labels.csv").write_text(text)
        done = correct(description, LabelFile(path), confirm)
        assert published(done.description, tmp_path) == done.description
        assert correct(done.description, LabelFile(path), confirm).description == done.description
        return done

    return edit


def test_an_untouched_export_changes_nothing(edited):
    assert edited().description == FULL


def test_only_the_corrected_kind_is_marked_and_its_detail_stays(edited):
    after = edited(("commercial,8.000,", "commercial,8.400,")).description
    assert after.reviewed == {"commercials"}
    assert [(each.span, each.confidence) for each in after.commercials] == [(frames(210, 250), 1)]
    assert [spot.span for spot in after.commercials[0].spots] == [frames(210, 225), frames(225, 250)]
    assert [each.category for each in after.shot_categories] == [ShotCategory.ANCHOR, ShotCategory.COMMERCIAL]
    assert (after.stories, after.shots) == (FULL.stories, FULL.shots)


def test_what_nobody_reviewed_gives_way_to_a_corrected_break(edited):
    after = edited(("commercial,8.000,10.000", "commercial,0,4.8")).description
    assert after.reviewed == {"commercials"}
    assert ([each.span for each in after.scenes], after.events) == ([frames(100, 200), frames(200, 250)], ())
    (summary,) = after.summary
    assert [each.span for each in summary.highlights] == [frames(200, 250)]
    assert (summary.shorter, summary.video, summary.poster) == ((), None, 225 * FRAME)
    again, _ = carried_over(FULL, after, "a")
    assert (again.scenes, again.events, again.summary) == (after.scenes, after.events, after.summary)


@pytest.mark.parametrize(("end", "confirm"), [("10", ()), ("4.8", {"scenes", "events", "summary"})])
def test_nothing_gives_way_if_it_is_reviewed_or_no_programme_would_remain(edited, end, confirm):
    after = edited(("commercial,8.000,10.000", f"commercial,0,{end}"), confirm=confirm).description
    assert [each.span for each in (*after.scenes, *after.events, *after.summary[0].highlights)] == [
        each.span for each in (*FULL.scenes, *FULL.events, *FULL.summary[0].highlights)
    ]


def test_unchanged_rows_can_be_confirmed(edited):
    done = edited(confirm={"stories", "shots"})
    assert done.changes == {"corrected": [], "confirmed": ["shots", "stories"]}
    assert {each.confidence for each in (*done.description.shots, *done.description.stories)} == {1}
    assert done.description.shots[1].transition.kind is TransitionKind.DISSOLVE
    assert done.description.stories[0].headline == "New ferry enters service"


def test_a_table_of_one_kind_confirms_it(table):
    assert correct(FULL, LabelFile(table("commercial,8,10"))).description.reviewed == {"commercials"}


def test_the_last_break_is_removed_by_saying_none(edited):
    deleted = edited(("commercial,8.000,10.000,\n", ""))
    assert deleted.description == FULL
    assert "add the row commercial,,,none" in deleted.notes[0]
    after = edited(("commercial,8.000,10.000,", "commercial,,,none")).description
    assert (after.commercials, after.reviewed) == ((), {"commercials"})
    assert render_labels(after).endswith(b"commercial,,,none\n")


def test_a_story_whose_end_is_moved_keeps_its_headline_topic_and_genres(edited):
    after = edited(("story,0.000,6.000", "story,0.000,5.000"), ("story,6.000", "story,5.000")).description
    assert after.stories[0] == replace(FULL.stories[0], span=frames(0, 125), confidence=1)
    assert after.reviewed == {"stories"}


def test_a_person_gives_headlines_topics_and_genres(edited):
    after = edited(
        ("10.000,miscellaneous", "10.000,Storm at sea\ntopic,6,10,Local life"),
        ("genre,0.000,10.000,news\n", "genre,,,Home movie\n"),
    ).description
    story = after.stories[1]
    assert (story.kind, story.headline, story.keyframe) == (StoryKind.NEWS, "Storm at sea", 225 * FRAME)
    assert story.topic.uri == "urn:x-mpeg7gen:cs:Topic:Local%20life"
    assert after.stories[0].topic.uri == FULL.stories[0].topic.uri
    assert after.genres == (Genre("Home movie", 1), Genre("sport", 1))


def test_typed_names_become_our_terms_where_there_are_such(table):
    after = correct(
        FULL, LabelFile(table("topic,0,6,Mass Media", "genre,,,Talk Show", "genre,,,ANIMATION"))
    ).description
    assert after.stories[0].topic.uri == "http://cv.iptc.org/newscodes/mediatopic/20000045"
    assert [genre.term for genre in after.genres] == ["talk-show", "animation"]


def test_joined_shots_keep_their_keyframes_faces_and_camera_moves(edited):
    after = edited(("shot,0.000,4.000,\nshot,4.000,", "shot,0.000,")).description
    assert (after.keyframes, after.faces, after.events) == (FULL.keyframes, FULL.faces, FULL.events)
    assert [(each.span, each.moves) for each in after.motion] == [(frames(0, 175), FULL.motion[0].moves)]
    assert after.reviewed == {"shots"}


def test_what_hangs_on_a_moved_edge_follows_it(edited):
    done = edited(("shot,4.000,7.000", "shot,4.000,6.000"), ("shot,8.000", "shot,8.200"))
    after = done.description
    assert [scene.span for scene in after.scenes] == [frames(0, 205), frames(205, 250)]
    assert [event.span for event in after.events] == [frames(0, 150)]
    assert [face.span for face in after.faces] == [frames(100, 150)]
    assert [keyframe.time / FRAME for keyframe in after.keyframes] == [50, 110, 225]
    assert any("keyframes that now lie in a transition" in note for note in done.notes)


def test_a_scene_that_starts_inside_a_shot_shows_a_missed_cut(table):
    after = correct(FULL, LabelFile(table("scene,0,2.4", "scene,2.4,4.1", "scene,4.1,10"))).description
    assert [scene.span for scene in after.scenes] == [frames(0, 60), frames(60, 100), frames(100, 250)]
    assert [shot.span for shot in after.shots[:2]] == [frames(0, 60), frames(60, 100)]


def test_other_highlights_lose_the_video_of_the_earlier_ones(edited):
    (summary,) = edited(("highlight,1.200,4.800", "highlight,1.200,4.000")).description.summary
    assert (summary.video, summary.abstract) == (None, "Good evening.")
    assert [(each.span, each.keyframe) for each in summary.shorter] == [(frames(55, 100), 110 * FRAME)]


@pytest.mark.parametrize(
    ("description", "rows", "cause"),
    [
        (FULL, ["shot,0,4"], "the shots must run from 0 to the programme's end at 10.000"),
        (FULL, ["cue,1,1.01,black"], "shorter than a frame"),
        (FULL, ["topic,0,6,sport", "topic,0,6,crime"], "has the topics 'sport' and 'crime'"),
        (FULL, [], "holds no labels"),
        (example_description(), ["topic,0,6,sport"], "lies in no one story"),
        (example_description(shots=SWITCHED_OFF, keyframes=SWITCHED_OFF), ["scene,0,10"], "add shot rows"),
    ],
)
def test_labels_that_cannot_be_written_are_refused(table, description, rows, cause):
    with pytest.raises(InvalidTable, match=re.escape(cause)):
        correct(description, LabelFile(table(*rows)))


@settings(max_examples=40)
@given(st.sets(st.integers(1, 249), max_size=8), st.randoms(), st.sampled_from(["shot", "scene", "story", "highlight"]))
def test_any_division_leaves_a_valid_description_that_survives_describing_again(tmp_path_factory, edges, chance, kind):
    folder, edges = tmp_path_factory.mktemp("divided"), [0, *sorted(edges), 250]
    spans = [
        frames(*edges[at : at + 2])
        for at in range(len(edges) - 1)
        if at in (0, len(edges) - 2) or chance.random() < 0.7
    ]
    (path := folder / "a.csv").write_bytes(render_rows(Label(kind, span) for span in spans))
    after = correct(FULL, LabelFile(path)).description
    assert published(after, folder) == after
    again, _ = carried_over(FULL, after, "a.xml")
    assert published(again, folder) == again
    (name,) = after.reviewed
    assert again.outcomes[name] == after.outcomes[name]


def test_reviewed_scenes_keep_their_edges_when_the_shots_come_out_otherwise(table):
    earlier = correct(FULL, LabelFile(table("scene,0,4", "scene,4,10"))).description
    fresh = example_description(shots=(Shot(frames(0, 250), 0.5),), scenes=Failed("broke"))
    again, _ = with_earlier_results(fresh, earlier)
    assert (again.scenes, again.reviewed) == (earlier.scenes, {"scenes"})
    assert [shot.span for shot in again.shots] == [frames(0, 100), frames(100, 250)]


def test_earlier_stories_bring_their_categories_and_lose_keyframes_that_are_gone():
    fresh = example_description()
    again, _ = with_earlier_results(replace(fresh, keyframes=fresh.keyframes[2:]), FULL)
    assert again.stories == (replace(FULL.stories[0], keyframe=None), FULL.stories[1])
    assert again.shot_categories == FULL.shot_categories


def test_fresh_stories_keep_their_genres_when_that_analysis_is_switched_off():
    stories = tuple(replace(story, genres=()) for story in FULL.stories)
    assert with_earlier_results(replace(FULL, stories=stories, genres=SWITCHED_OFF), FULL)[0] == FULL


def test_reviewed_results_follow_a_changed_master_only_if_its_programme_is_the_same(table):
    earlier = correct(FULL, LabelFile(table("genre,,,drama"))).description
    retagged = replace(FULL, master=replace(FULL.master, sha256="cd" * 32), speech=SWITCHED_OFF)
    again, _ = carried_over(retagged, earlier, "a.xml")
    assert (again.genres, again.speech) == (earlier.genres, SWITCHED_OFF)
    other = replace(retagged, keyframes=FULL.keyframes[:1])
    assert carried_over(other, FULL, "a.xml") == (other, [])
    with pytest.raises(InTheWay, match=r"holds reviewed results \(genres\)"):
        carried_over(other, earlier, "a.xml")
