"""Which analysis needs what. Each is the function `analyse` in the module of its name in `steps`."""

from dataclasses import dataclass

from mpeg7gen.model.errors import SettingsError
from mpeg7gen.model.settings import Settings


@dataclass(frozen=True, slots=True)
class Analysis:
    needs: tuple[str, ...] = ()
    helped_by: tuple[str, ...] = ()  # `--only` brings these in too, but after `--skip` it does without


# An analysis stands after those that it needs or is helped by.
ANALYSES = {
    "shots": Analysis(),
    "keyframes": Analysis(needs=("shots",)),
    "motion": Analysis(needs=("shots",)),
    "faces": Analysis(needs=("shots",)),
    "objects": Analysis(needs=("shots",)),
    "text": Analysis(needs=("shots",)),
    "audio": Analysis(),
    "speech": Analysis(helped_by=("audio",)),
    "cues": Analysis(helped_by=("shots", "text", "audio")),
    "commercials": Analysis(needs=("shots",), helped_by=("keyframes", "text", "audio", "speech", "cues")),
    "scenes": Analysis(needs=("shots", "keyframes"), helped_by=("audio", "speech", "cues", "commercials")),
    "events": Analysis(
        needs=("shots", "keyframes"), helped_by=("motion", "faces", "audio", "speech", "cues", "commercials", "scenes")
    ),
    "stories": Analysis(
        helped_by=("shots", "keyframes", "motion", "faces", "text", "audio", "speech", "cues", "commercials")
    ),
    "genres": Analysis(
        helped_by=(
            *("shots", "keyframes", "motion", "faces", "text", "audio", "speech"),
            *("cues", "commercials", "events", "stories"),
        )
    ),
    "summary": Analysis(
        needs=("shots", "keyframes"),
        helped_by=(
            *("motion", "faces", "objects", "text", "audio", "speech"),
            *("cues", "commercials", "scenes", "events"),
        ),
    ),
}


def select(settings: Settings) -> list[str]:
    """The analyses to run, in order."""
    for name in settings.only:
        if name in settings.skip:
            raise SettingsError(f"{name} is named by both --only and --skip")
    chosen = set(settings.only or ANALYSES)
    for name in reversed(ANALYSES):
        if name in chosen and name not in settings.skip:
            chosen.update(ANALYSES[name].needs, ANALYSES[name].helped_by)
    return [name for name in ANALYSES if name in chosen and name not in settings.skip]


def can_run(name: str, settings: Settings) -> bool:
    """Whether it is chosen, with all that it needs."""
    return set(select(settings)) >= {name, *ANALYSES[name].needs}
