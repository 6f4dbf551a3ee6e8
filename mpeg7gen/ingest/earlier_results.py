"""Describing a master again loses no result: what a person reviewed, or what was not worked out this time, stays."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from mpeg7gen.analysis.revision import cut_at, mended
from mpeg7gen.formats.files import blocks_of
from mpeg7gen.ingest.faults import InTheWay
from mpeg7gen.model.assets import Asset
from mpeg7gen.model.description import SWITCHED_OFF, Description, Failed, found
from mpeg7gen.pipeline.table import ANALYSES

_SAME_PICTURES = 0.8  # the share of keyframes that must be the very same


def carried_over(fresh: Description, earlier: Description, place: str) -> tuple[Description, list[str]]:
    """As `with_earlier_results`, whether or not the master has changed.

    Raises `InTheWay` if the description at `place` holds reviewed results that may not be true of this master.
    """
    is_same_file = fresh.master.sha256 == earlier.master.sha256
    if earlier.reviewed and not (_same_clock(fresh, earlier) and (is_same_file or _same_programme(fresh, earlier))):
        held = f"holds reviewed results ({', '.join(sorted(earlier.reviewed))}) of a master that has since changed"
        advice = "export its labels, move it away to have the master described again, and correct the new description"
        raise InTheWay(place, f"{held}, and is left as it is; {advice}")
    if is_same_file:
        return with_earlier_results(fresh, earlier)
    return _with_reviewed_results(fresh, earlier), []


def with_earlier_results(fresh: Description, earlier: Description) -> tuple[Description, list[str]]:
    """Also returns the names of the analyses whose earlier results no longer fit."""
    missing = [name for name in ANALYSES if name not in earlier.reviewed and _is_missing(name, fresh)]
    kept: dict[str, Any] = {}
    reviewed, lost = _with_reviewed_results(fresh, earlier), []
    for name in missing:
        outcome = earlier.outcomes[name]
        if isinstance(outcome, Failed):
            continue
        if not isinstance(outcome, tuple):
            if fresh.outcomes[name] == SWITCHED_OFF:
                kept[name] = outcome  # such as "the master has no sound", which stays true
        elif _fits(name, replace(reviewed, **kept), earlier):
            kept[name] = outcome
        else:
            lost.append(name)
    return _with_reviewed_results(_with_results(fresh, earlier, kept), earlier, mend=bool(kept)), lost


def _with_reviewed_results(fresh: Description, earlier: Description, *, mend: bool = False) -> Description:
    if not earlier.reviewed:
        return mended(fresh) if mend else fresh
    kept: dict[str, Any] = {name: earlier.outcomes[name] for name in earlier.reviewed}
    if "summary" in kept:
        kept["summary"] = tuple(
            replace(each, contact_sheet=_if_present(each.contact_sheet), video=_if_present(each.video))
            for each in found(earlier.summary)
        )
    spans = [each.span for name in ("scenes", "events") for each in kept.get(name, ())]
    if spans and not found(fresh.shots):
        kept["shots"] = earlier.shots
    elif spans and "shots" not in kept:
        edges = [time for span in spans for time in (span.start, span.end)]
        fresh = replace(fresh, shots=cut_at(found(fresh.shots), edges))
    return mended(replace(_with_results(fresh, earlier, kept), reviewed=earlier.reviewed))


def _with_results(fresh: Description, earlier: Description, kept: Mapping[str, Any]) -> Description:
    """Each with what comes with it."""
    models = [use for use in fresh.provenance.models if use.analysis not in kept]
    models += [use for use in earlier.provenance.models if use.analysis in kept]
    omissions = [omission for omission in fresh.omissions if omission.analysis not in kept]
    omissions += [omission for omission in earlier.omissions if omission.analysis in kept]
    # The hash tells which captions the transcript was made from.
    captions_sha256 = (earlier if "speech" in kept else fresh).provenance.captions_sha256
    changes: dict[str, Any] = {
        "provenance": replace(fresh.provenance, models=tuple(sorted(models)), captions_sha256=captions_sha256),
        "omissions": tuple(sorted(omissions)),
        "structure": fresh.structure or (earlier.structure if "events" in kept else None),
        "shot_categories": fresh.shot_categories or (earlier.shot_categories if "stories" in kept else ()),
    }
    if "genres" in kept and found(fresh.stories) and _is_missing("genres", fresh):  # they are that analysis's work
        genres = {story.span: story.genres for story in found(earlier.stories)}
        changes["stories"] = tuple(replace(each, genres=genres.get(each.span, ())) for each in found(fresh.stories))
    return replace(fresh, **(changes | dict(kept)))


def _same_clock(fresh: Description, earlier: Description) -> bool:
    return (fresh.media.tick, fresh.media.duration) == (earlier.media.tick, earlier.media.duration)


def _same_programme(fresh: Description, earlier: Description) -> bool:
    """As after its tags were edited or its container changed. A keyframe's file is named after its content."""
    ours, theirs = ({(each.time, each.image.name) for each in found(one.keyframes)} for one in (fresh, earlier))
    loudness = {each.loudness for one in (fresh, earlier) for each in found(one.audio)}
    return bool(theirs) and len(ours & theirs) >= _SAME_PICTURES * len(theirs) and len(loudness) < 2


def _is_missing(name: str, description: Description) -> bool:
    outcome = description.outcomes[name]
    if isinstance(outcome, tuple):
        return False
    unmet = any(_is_missing(need, description) for need in ANALYSES[name].needs)
    return unmet or outcome == SWITCHED_OFF or isinstance(outcome, Failed)


def _fits(name: str, fresh: Description, earlier: Description) -> bool:
    """Other shots or keyframes, as each release finds, are no reason to lose a result: it is laid on them."""
    if not _same_clock(fresh, earlier):
        return False
    if any(found(earlier.outcomes[need]) and not found(fresh.outcomes[need]) for need in ANALYSES[name].needs):
        return False
    assets = replace(fresh, **{name: getattr(earlier, name)}).assets
    return all(map(_if_present, set(assets) - set(fresh.assets)))


def _if_present(asset: Asset | None) -> Asset | None:
    try:
        return asset if asset and next(blocks_of(asset.content), b"") else None
    except OSError:
        return None
