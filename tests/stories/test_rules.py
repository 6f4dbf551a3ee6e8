from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mpeg7gen import weights
from mpeg7gen.analysis.stories.division import divide
from mpeg7gen.analysis.stories.rules import CUES, BadRule, Condition, Rule, parse_rules
from mpeg7gen.model.errors import SettingsError, UnusableModel
from mpeg7gen.model.settings import Settings
from mpeg7gen.pipeline.steps.stories import prepare
from mpeg7gen.weights.fitted import shipped_model
from tests.stories.scripts import package, seen

CLEAN = 'boundary if new_place >= 0.5 and not shot is two-anchors and says "and finally" (70%)'


def test_the_file_of_shipped_rules_is_the_models():
    text = (Path(weights.__file__).parent / "stories.rules.txt").read_text(encoding="utf-8")
    assert text.splitlines() == shipped_model("stories").arrays["rules"].tolist()


def test_the_manual_names_every_cue():
    manual = (Path(__file__).parents[2] / "docs" / "stories.md").read_text(encoding="utf-8")
    assert [cue for cue in CUES if f"`{cue}`" not in manual] == []


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN.upper(),
        f"  1. {CLEAN}.  # mine",
        "Boundary when new place ≥ 0,5 and not shot is two anchors and says “And finally,” (70 %)",
        'boundary\tif new-place>=50% and not shot is two_anchors and says"and finally"(70%);',
    ],
)
def test_rules_are_read_as_people_type_them(typed):
    assert parse_rules(["", "# Rules", typed]) == parse_rules([CLEAN])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("boundary if new_plaice", "line 2: there is no cue called 'new_plaice'; try new_place"),
        ("boundary if shot is ancor", "try anchor"),
        ("boundary if cut or pause", "write two rules"),
        ("boundary if pause > 2", "pause runs from 0 to 1"),
        ("boundary if cut (150%)", "at most at 100%"),
        ("boundary if cut and", "no cue called 'cut_and'"),
        ("My rules", "line 2: a rule begins with"),
        ("no boundary if cut", "it has no rule"),
    ],
)
def test_a_faulty_rule_is_named(line, message):
    with pytest.raises(BadRule, match=message):
        parse_rules(["", line])


conditions = st.builds(
    Condition, st.sampled_from(CUES), st.sampled_from([">=", "<"]), st.sampled_from([0.1, 0.25, 1.0]), st.booleans()
) | st.builds(Condition, st.sampled_from(["says", "said"]), value=st.sampled_from(["over to you", "this and that"]))


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(conditions, min_size=1, max_size=4), st.integers(1, 100))
def test_a_rule_reads_back_as_it_was_written(parts, percent):
    rule = Rule(tuple(parts), percent / 100)
    assert parse_rules([str(rule)]) == [rule]


def test_one_rule_can_forbid_what_another_finds():
    evidence = seen([*package(), (10, "weather", 1), *package(), *package()])

    def starts(*lines):
        return [piece.start for piece in divide(evidence, shipped_model("stories").arrays, parse_rules(lines))]

    assert starts("boundary if anchor_starts") == [0, 70, 130]
    assert starts("no boundary if previous shot is weather", "boundary if anchor_starts") == [0, 130]


def test_the_file_is_checked_before_any_master_is_read(tmp_path):
    path = tmp_path / "rules.txt"
    with pytest.raises(UnusableModel, match="cannot be read"):
        prepare(Settings(story_rules=path))
    path.write_text("boundary if cut\nboundary if luck\n")
    with pytest.raises(UnusableModel, match=r"rules\.txt: line 2"):
        prepare(Settings(story_rules=path))
    with pytest.raises(SettingsError, match="cannot be used with"):
        prepare(Settings(story_rules=path, story_method="hmm"))
