"""What is seen and heard at any moment, apart from the words."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mpeg7gen.analysis.stories.categories import ANCHORS
from mpeg7gen.analysis.stories.programme import Column, Flags, Numbers
from mpeg7gen.model.broadcast import ShotCategory
from mpeg7gen.weights.fitted import Arrays

TOGETHER = 1.5  # seconds: changes as close as this are one

# The log-odds of a boundary that each cue adds, from how bulletins are made. Fitting starts here, and stays close
# to it unless the examples disagree.
USUAL_WEIGHTS = {
    "cut": -2.0,
    "gradual": 0.7,
    "anchor_starts": 3.5,
    "anchor_ends": -1.0,
    "anchor_changes": 2.0,
    "inside_anchor": -0.3,
    "inside_report": -2.0,
    "far_from_anchor": -1.0,
    "new_place": 3.5,
    "place_stands_out": 1.5,
    "new_graphics": 1.5,
    "new_headline": 3.0,
    "headline_ends": 1.3,
    "same_headline": -2.5,
    "logo_edge": 3.5,
    "pause": 1.5,
    "sting": 1.0,
}

_HEADLINE_DELAY = 4  # seconds by which a headline may follow its story's first picture
_LONGEST_REPORT_SHOT = 60
_LONG_PAUSE = 2
_RIVAL_CUTS = 4  # on either side


def nearest(times: Column, others: Column) -> tuple[Numbers, Column]:
    """For each time, the nearest of the sorted `others`, and how far that is: infinitely, if there are none."""
    padded = np.concatenate([[-np.inf], others, [np.inf]])
    after = np.searchsorted(others, times) + 1
    best = np.where(times - padded[after - 1] <= padded[after] - times, after - 1, after)
    return np.clip(best - 1, 0, max(0, len(others) - 1)), np.abs(padded[best] - times)


def within(times: NDArray[np.floating], spans: NDArray[np.float64]) -> Flags:
    """`spans` has a row for each, in any order."""
    begun, ended = (np.searchsorted(np.sort(spans[:, side]), times, "right") for side in (0, 1))
    return np.asarray(begun > ended)


@dataclass(frozen=True)
class Sights:
    evidence: Arrays

    @cached_property
    def _cuts(self) -> Column:
        return np.asarray(self.evidence["shots"][1:, 0], float)

    @cached_property
    def _new_headlines(self) -> Column:
        headlines = self.evidence["headlines"]
        return np.asarray(headlines[headlines[:, 2] > 0, 0], float)

    @cached_property
    def changes(self) -> Column:
        """The times at which the picture changes, or a break begins or ends."""
        times = np.sort(self.evidence["asides"].ravel())
        times = np.union1d(times, self._cuts[nearest(self._cuts, times)[1] > 0.5])
        return np.union1d(times, self._new_headlines[nearest(self._new_headlines, times)[1] > TOGETHER])

    @property
    def pause_ends(self) -> Column:
        starts, ends = self.evidence["pauses"][:, :2].T
        return np.asarray(ends[ends - starts >= 0.7], float)

    def categories(self, times: Column) -> tuple[NDArray[np.str_], NDArray[np.str_]]:
        """Of the shot just before each time, and just after."""
        names = np.append("", self.evidence["categories"])
        before, after = (np.searchsorted(self.evidence["shots"][:, 0], times + step) for step in (-0.05, 0.05))
        return names[before], names[after]

    def cues(self, times: Column) -> dict[str, Column]:
        """Each of USUAL_WEIGHTS, from 0 to 1."""
        cues = self._picture_cues(times) | self._headline_cues(times) | self._sound_cues(times)
        table = {name: np.array(cues.get(name, np.zeros(len(times))), float) for name in USUAL_WEIGHTS}
        # Many channels show a headline only over the report, so it comes and goes with the cuts from and to the anchor.
        table["new_headline"] *= 1 - table["anchor_ends"]
        table["headline_ends"] *= 1 - table["anchor_starts"]
        return table

    def _picture_cues(self, times: Column) -> dict[str, Column | Flags]:
        if not len(shots := self.evidence["shots"]):
            return {}
        at = np.maximum(0, np.searchsorted(shots[:, 0], times + 0.05) - 1)
        starts, ends, gradual, new_place, new_graphics = shots[at].T
        cut = (times - starts < 0.05) & (at > 0)
        before, after = self.categories(times)
        was_anchor, is_anchor = np.isin(before, ANCHORS), np.isin(after, ANCHORS)
        cut &= ~(was_anchor & is_anchor & (new_place == 0))  # only the picture beside the anchor has changed
        places = np.pad(shots[:, 3], _RIVAL_CUTS, "reflect")
        rivals = np.median([places[at + step] for step in range(2 * _RIVAL_CUTS + 1) if step != _RIVAL_CUTS], axis=0)
        from_footage = cut & ~was_anchor
        return {
            "cut": cut,
            "gradual": cut * gradual,
            "anchor_starts": from_footage & is_anchor,
            "anchor_ends": cut & was_anchor & ~is_anchor,
            "anchor_changes": cut & was_anchor & is_anchor,
            "inside_anchor": ~cut & is_anchor,
            "inside_report": ~cut & ~is_anchor & (ends - starts < _LONGEST_REPORT_SHOT),
            "far_from_anchor": from_footage & ~is_anchor & (np.isin(self.evidence["categories"], ANCHORS).sum() >= 3),
            "new_place": from_footage * new_place,
            "place_stands_out": from_footage * np.clip(3 * (new_place - rivals), 0, 1),
            "new_graphics": (from_footage & ~is_anchor) * new_graphics.clip(0),
            "logo_edge": (before == ShotCategory.PROGRAMME_LOGO) != (after == ShotCategory.PROGRAMME_LOGO),
        }

    def _headline_cues(self, times: Column) -> dict[str, Column | Flags]:
        if not len(headlines := self.evidence["headlines"]):
            return {}
        starts, ends, is_new = headlines.T
        # A headline that comes back has been the story's all along.
        runs = np.column_stack([starts[is_new > 0], ends[np.append(is_new[1:] > 0, True)]])
        coming = np.append(self._new_headlines, np.inf)[np.searchsorted(self._new_headlines, times - TOGETHER)] - times
        return {
            # The first headline takes no other's place, and may come at any time in its story.
            "new_headline": (coming < _HEADLINE_DELAY)
            * np.where((coming < TOGETHER) & (times > starts[0] + TOGETHER), 1, 0.6),
            "headline_ends": nearest(times, np.sort(runs[:, 1]))[1] < TOGETHER,
            "same_headline": within(times, runs[np.diff(runs)[:, 0] > 4] + [2, -2]),
        }

    def _sound_cues(self, times: Column) -> dict[str, Column | Flags]:
        if not len(pauses := self.evidence["pauses"]):
            return {}
        starts, ends, music = pauses[np.minimum(np.searchsorted(pauses[:, 1], times - 0.7), len(pauses) - 1)].T
        # In a long silence there is nothing to tell one cut from the next.
        is_in = (starts - 0.7 <= times) & (times <= ends + 0.7) & (np.minimum(times - starts, ends - times) < 4)
        return {"pause": is_in * np.minimum(1, (ends - starts) / _LONG_PAUSE), "sting": is_in * music}
