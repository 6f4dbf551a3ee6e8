import tempfile
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from mpeg7gen.formats import mpeg7
from mpeg7gen.ingest.earlier_results import with_earlier_results
from mpeg7gen.model.description import SWITCHED_OFF, Failed
from mpeg7gen.model.shots import Shot
from tests.descriptions import example_description, frames, full_description


def test_every_earlier_result_is_kept_with_what_comes_with_it():
    assert with_earlier_results(example_description(), full_description()) == (full_description(), [])


@settings(max_examples=25)
@given(st.sets(st.integers(1, 249), max_size=6), st.sampled_from([None, SWITCHED_OFF, Failed("broke")]))
def test_no_result_is_lost_when_a_later_release_finds_other_shots(cuts, keyframes):
    earlier = full_description()
    shots = tuple(Shot(frames(*edges), 0.9) for edges in pairwise([0, *sorted(cuts), 250]))
    merged, lost = with_earlier_results(
        example_description(shots=shots, keyframes=keyframes or earlier.keyframes[1:]), earlier
    )
    assert (lost, merged.shots, merged.text, merged.objects) == ([], shots, earlier.text, earlier.objects)
    assert all(merged.outcomes[name] for name in ("keyframes", "motion", "faces", "scenes", "summary"))
    with tempfile.TemporaryDirectory() as folder:
        mpeg7.write(merged, xml := Path(folder, "a.mpeg7.xml"))
        assert (mpeg7.validate(xml), mpeg7.read(xml)) == ([], merged)


def test_results_that_need_shots_go_when_there_are_none():
    _, lost = with_earlier_results(replace(example_description(), shots=(), keyframes=()), full_description())
    assert {"motion", "faces", "scenes"} <= set(lost)
