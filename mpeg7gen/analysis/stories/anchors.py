"""The anchors: talking heads that come back in the same place, in the same picture, all through a bulletin."""

from dataclasses import dataclass

import numpy as np

from mpeg7gen.analysis.clusters import seconds_of
from mpeg7gen.analysis.stories.programme import Column, Flags, Numbers, Programme, Vectors

_STEADY_SHARE = 0.6  # of the shot, for which a face is seen
_SMALLEST_HEAD = 0.1  # of the picture's height
SAME_SET, _SAME_PLACE, _SAME_SIZE = 0.88, 0.1, 1.35
_MOST_SETS = 200  # remembered at once, which keeps the work in step with the shots
_VISITS_APART = 4  # seconds
_SHORTEST_BULLETIN = 40  # seconds
_LONGEST_INTERVIEW = 300  # seconds: a guest comes back for no longer


@dataclass(frozen=True, slots=True)
class Heads:
    """One value a shot. Places and sizes are shares of the picture, and are those of the largest steady face."""

    faces: Numbers  # all that are seen at once, on average
    steady: Numbers  # those that are large, and stay for most of the shot
    across: Column
    size: Column


def heads_of(programme: Programme) -> Heads:
    starts, ends = seconds_of(programme.shots)
    seen, steady = np.zeros(len(starts)), np.zeros(len(starts), np.intp)
    across, size = np.zeros(len(starts)), np.zeros(len(starts))
    video = programme.media.video
    for face in programme.faces:
        assert video
        shot = max(0, int(np.searchsorted(starts, float(face.span.start), "right")) - 1)
        share = float(face.span.duration) / (ends[shot] - starts[shot])
        seen[shot] += share
        left, top, right, bottom = np.median(
            [(each.box.left, each.box.top, each.box.right, each.box.bottom) for each in face.sightings], axis=0
        ) / np.tile([video.width, video.height], 2)
        if video.rotation % 180:
            left, top, right, bottom = top, left, bottom, right
        if share >= _STEADY_SHARE and bottom - top >= _SMALLEST_HEAD:
            steady[shot] += 1
            if bottom - top > size[shot]:
                across[shot], size[shot] = (left + right) / 2, bottom - top
    return Heads(np.round(seen).astype(np.intp), steady, across, size)


def find_anchors(programme: Programme, heads: Heads, excluded: Flags) -> Column:
    """The chance for each shot. Those in breaks, and those with a speaker's name on them, may be `excluded`."""
    chances = np.zeros(len(heads.size))
    if programme.likeness is None:
        return chances
    starts, ends = seconds_of(programme.shots)
    talking = (heads.steady >= 1) & (heads.steady <= 2) & (ends - starts >= 1) & programme.likeness.pictured & ~excluded
    needed = np.clip(0.45 * float(programme.media.duration), _SHORTEST_BULLETIN, _LONGEST_INTERVIEW)
    for shots in _sets(np.flatnonzero(talking), programme.likeness.embeddings, heads):
        visits = 1 + int((starts[shots[1:]] - ends[shots[:-1]] > _VISITS_APART).sum())
        spread = ends[shots[-1]] - starts[shots[0]]
        # A repeated report brings its speakers back too, but seldom, and for a few seconds.
        if spread >= needed and visits >= 2 and (ends - starts)[shots].sum() >= spread / 25:
            chances[shots] = 0.9 if visits > 3 else 0.75 if visits == 3 else 0.6
    return chances


def _sets(shots: Numbers, embeddings: Vectors, heads: Heads) -> list[Numbers]:
    """Each shot joins the set that it is most like, of those whose head has its place and size."""
    members: list[list[int]] = []
    sums = np.zeros((len(shots), embeddings.shape[1]), np.float32)
    recent: list[int] = []
    for shot in shots.tolist():
        firsts = [members[each][0] for each in recent]
        alike = sums[recent] @ embeddings[shot] / np.linalg.norm(sums[recent], axis=1)
        in_place = np.abs(heads.across[firsts] - heads.across[shot]) < _SAME_PLACE
        fits = (in_place | (heads.steady[shot] > 1)) & (heads.steady[firsts] == heads.steady[shot])
        alike *= fits & (np.abs(np.log(heads.size[firsts] / heads.size[shot])) < np.log(_SAME_SIZE))
        if recent and alike.max() >= SAME_SET:
            chosen = recent.pop(int(alike.argmax()))
        else:
            chosen = len(members)
            members.append([])
        members[chosen].append(shot)
        sums[chosen] += embeddings[shot]
        recent = [*recent[-_MOST_SETS:], chosen]
    return [np.array(each) for each in members]
