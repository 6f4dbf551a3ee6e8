"""Shots that look alike: those from one camera position (Lehane et al., 2007), and over the whole film (Kopf et al.).

Both papers compare a cluster by the mean of its members' features. With unit vectors, the dot product of two
such means is the mean likeness of the two clusters' members.
"""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from mpeg7gen.features.directions import unit
from mpeg7gen.features.shot_looks import Looks, Vectors
from mpeg7gen.model.shots import Shot

Numbers = NDArray[np.intp]

# Colour counts least, so that the same thresholds hold in black-and-white.
CONTENT_WEIGHT, LAYOUT_WEIGHT, COLOR_WEIGHT = 0.6, 0.25, 0.15
SAME_CAMERA, SAME_GROUP = 0.87, 0.82  # the least likeness

MAX_SHOTS_APART, MAX_SECONDS_APART = 12, 90
MAX_CENTRES = 512  # keeps the work in step with the number of shots


@dataclass(frozen=True, slots=True)
class ShotLikeness:
    """One row a shot. Clusters and groups are numbered from 0 as they first appear.

    A shot with no keyframe has the embedding of a black picture, and a cluster of its own. Such shots share a group.
    """

    embeddings: Vectors  # (shots, 512) unit vectors
    clusters: Numbers  # shots from one camera position, close in time
    focus_changes: NDArray[np.bool_]  # no cluster runs on into this shot; true for the first
    groups: Numbers  # similar shots anywhere in the film; a cluster lies in one group
    pictured: NDArray[np.bool_]  # has a keyframe
    colors: Vectors  # unit vectors; zeros without a keyframe


def compare(shots: Sequence[Shot], times: Sequence[Fraction], looks: Looks, *, black: Vectors) -> ShotLikeness:
    """`times` and `looks` are those of the keyframes, in order. `black` is the embedding of a black picture."""
    starts, ends = seconds_of(shots)
    owners = np.searchsorted(starts, np.array(times, float), side="right") - 1
    pictured = np.bincount(owners, minlength=len(shots)) > 0
    views = np.hstack(
        [looks.content * CONTENT_WEIGHT**0.5, looks.layout * LAYOUT_WEIGHT**0.5, looks.color * COLOR_WEIGHT**0.5]
    )
    view_clusters = _merge_alike(views, _close_pairs(owners, starts, ends))
    main = _main_views(view_clusters, owners)

    clusters, groups = -1 - np.arange(len(shots)), np.full(len(shots), -1)
    clusters[pictured] = view_clusters[main]
    groups[pictured] = _group(views[main], _renumbered(view_clusters[main]), (ends - starts)[pictured])
    clusters = _renumbered(clusters)
    embeddings, colors = (_mean_directions(rows, owners, len(shots)) for rows in (looks.content, looks.color))
    embeddings[~pictured] = black
    return ShotLikeness(embeddings, clusters, focus_changes(clusters), _renumbered(groups), pictured, colors)


def seconds_of(shots: Sequence[Shot]) -> NDArray[np.float64]:
    """Two rows: the starts and the ends."""
    return np.array([(shot.span.start, shot.span.end) for shot in shots], float).reshape(-1, 2).T


def focus_changes(clusters: Numbers) -> NDArray[np.bool_]:
    """True for each shot before which every cluster so far has ended."""
    return np.asarray(clusters_running_on(clusters) == 0)


def clusters_running_on(clusters: Numbers) -> Numbers:
    """For each shot, how many clusters have both a shot before it and this or a later one."""
    firsts = np.unique(clusters, return_index=True)[1]
    lasts = len(clusters) - 1 - np.unique(clusters[::-1], return_index=True)[1]
    begun, ended = (np.bincount(shots + 1, minlength=len(clusters) + 1) for shots in (firsts, lasts))
    return (begun - ended).cumsum()[:-1]


def cluster_to_shot_ratio(clusters: Sequence[int] | Numbers) -> float:
    """Of the clusters of a run of shots: 1 where no shot comes back, and near 0 where a few take turns."""
    return len(set(clusters)) / len(clusters) if len(clusters) else 1.0


def _mean_directions(vectors: Vectors, owners: Numbers, count: int) -> Vectors:
    """A unit vector for each of `count` shots from those of its keyframes, or zeros if it has none."""
    return unit(_means(vectors, owners, count))


def _close_pairs(owners: Numbers, starts: NDArray[np.float64], ends: NDArray[np.float64]) -> Numbers:
    """For each keyframe, the range of later ones that the time constraint lets it join: (keyframes, 2)."""
    in_time = np.searchsorted(starts, ends[owners] + MAX_SECONDS_APART)
    stops = np.minimum(owners + MAX_SHOTS_APART + 1, in_time)
    return np.searchsorted(owners, np.column_stack([owners + 1, stops]))


def _merge_alike(views: Vectors, partners: Numbers) -> Numbers:
    """Merges the most alike pair of clusters that are close in time, until no pair is alike enough."""
    queue = []
    for one, (first, stop) in enumerate(partners.tolist()):
        likeness = views[first:stop] @ views[one]
        queue += [(-float(likeness[at]), one, first + int(at)) for at in np.flatnonzero(likeness >= SAME_CAMERA)]
    heapq.heapify(queue)
    parents, sizes, sums = list(range(len(views))), [1] * len(views), views.copy()

    def cluster_of(view: int) -> int:
        while parents[view] != view:
            parents[view] = parents[parents[view]]
            view = parents[view]
        return view

    while queue:
        queued, one, other = heapq.heappop(queue)
        one, other = sorted((cluster_of(one), cluster_of(other)))
        if one == other or (now := float(sums[one] @ sums[other]) / (sizes[one] * sizes[other])) < SAME_CAMERA:
            continue
        if now < -queued - 1e-3:  # a merger has made them less alike since, so other pairs come first
            heapq.heappush(queue, (-now, one, other))
        else:
            parents[other] = one
            sums[one] += sums[other]
            sizes[one] += sizes[other]
    return np.array([cluster_of(view) for view in range(len(views))], np.intp)


def _main_views(view_clusters: Numbers, owners: Numbers) -> Numbers:
    """For each shot that has keyframes, the one whose cluster is largest."""
    order = np.lexsort((-np.bincount(view_clusters)[view_clusters], owners))
    return order[np.unique(owners, return_index=True)[1]]


def _group(views: Vectors, clusters: Numbers, seconds: NDArray[np.float64]) -> Numbers:
    """Adds a centre where clusters lie far from every centre so far, then moves each centre to its members' mean.

    Long clusters come first, so those that are left over at MAX_CENTRES, and stay on their own, are brief.
    """
    length = np.bincount(clusters, seconds)
    points = _means(views, clusters, len(length))
    nearest, likeness = np.zeros(len(points), np.intp), np.zeros(len(points), np.float32)
    count = 0
    while count < MAX_CENTRES and (likeness < SAME_GROUP).any():
        farthest = np.where(likeness < SAME_GROUP, (1 - likeness) * length, -1).argmax()
        to_centre = points @ points[farthest]
        to_centre[farthest] = 1
        nearest[to_centre > likeness] = count
        likeness = np.maximum(likeness, to_centre)
        count += 1
    if count:
        near = likeness >= SAME_GROUP
        centres = _means(points[near], nearest[near], count)
        nearest = np.where(near, (points @ centres.T).argmax(axis=1), count + np.arange(len(points)))
    return nearest[clusters]


def _means(vectors: Vectors, numbers: Numbers, count: int) -> Vectors:
    sums = np.zeros((count, vectors.shape[1]), np.float32)
    np.add.at(sums, numbers, vectors)
    sums /= np.maximum(1, np.bincount(numbers, minlength=count))[:, None]
    return sums


def _renumbered(numbers: Numbers) -> Numbers:
    """From 0, in order of first appearance."""
    _, firsts, places = np.unique(numbers, return_index=True, return_inverse=True)
    return firsts.argsort().argsort()[places]
