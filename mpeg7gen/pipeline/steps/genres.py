from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from mpeg7gen.analysis.genres.decision import Judge, judge_of
from mpeg7gen.analysis.genres.evidence import OF_PROGRAMME, OF_STORY, Observer, Senses
from mpeg7gen.analysis.genres.knowledge import Floats
from mpeg7gen.analysis.genres.own_vocabulary import adapted
from mpeg7gen.analysis.genres.programme import Programme, Stretch, content_of
from mpeg7gen.features.picture_meaning import embed_descriptions
from mpeg7gen.features.text_embedding import TextEmbedder
from mpeg7gen.model.broadcast import Story, StoryKind
from mpeg7gen.model.description import ModelUse, found
from mpeg7gen.model.errors import UnusableModel
from mpeg7gen.model.genres import Definition, Genre
from mpeg7gen.model.settings import Settings
from mpeg7gen.model.text import clean_text
from mpeg7gen.pipeline.genre_vocabulary import read_vocabulary
from mpeg7gen.pipeline.job import Job, Stage, Steps
from mpeg7gen.pipeline.keyframe_meanings import KeyframeMeanings, picture_of
from mpeg7gen.pipeline.listening import sound_of
from mpeg7gen.pipeline.meaning import understand
from mpeg7gen.pipeline.table import can_run
from mpeg7gen.weights.fitted import chosen_model
from mpeg7gen.weights.minilm import MINILM
from mpeg7gen.weights.pretrained import obtain, sha256_of
from mpeg7gen.weights.siglip import SIGLIP

_RESULTS = ("shots", "keyframes", "faces", "text", "speech", "cues", "commercials", "events", "stories")


def prepare(settings: Settings) -> None:
    chosen_judge(settings)
    if can_run("keyframes", settings):
        obtain(SIGLIP, settings.models_folder)
    if can_run("speech", settings) or can_run("text", settings):
        obtain(MINILM, settings.models_folder)


def analyse(job: Job) -> Steps[Genre]:
    yield Stage.SCAN
    meanings = KeyframeMeanings(job)
    if can_run("keyframes", job.settings) and "keyframes" not in job.outcomes:  # it has neither failed nor given up
        meanings.get_ahead()
    job.shared(understand)
    yield Stage.CLOSE_LOOK
    judge, uses = chosen_judge(job.settings)
    job.models.update(uses)
    programme = _programme(job)
    if not (content := content_of(programme)):
        return ()
    observer = Observer(programme, job.shared(understand).sentences, _senses(job, meanings))
    evidence = job.evidence["genres"] = observer.evidence_of(content, OF_PROGRAMME)
    if len(evidence["pictures"]):
        job.models.add(ModelUse("genres", SIGLIP.repository, SIGLIP.version))

    def with_genres(story: Story) -> Story:
        if story.kind is not StoryKind.NEWS:
            return story
        return replace(story, genres=judge.story_genres(observer.evidence_of(Stretch([story.span]), OF_STORY)))

    if programme.stories:
        job.outcomes["stories"] = tuple(map(with_genres, programme.stories))
    return judge.programme_genres(evidence)


def _programme(job: Job) -> Programme:
    results = {name: found(job.outcomes.get(name, ())) for name in _RESULTS}
    sound = [segment for soundtrack in found(job.outcomes.get("audio", ())) for segment in soundtrack.segments]
    return Programme(job.reader.media, sound=sound, shot_categories=job.shot_categories, **results)


def _senses(job: Job, meanings: KeyframeMeanings) -> Senses:
    heard = sound_of(job)
    return Senses(
        picture_of,
        meanings.embed,
        job.shared(understand).embedder_for("genres"),
        heard.samples if heard else None,
    )


def chosen_judge(settings: Settings) -> tuple[Judge, list[ModelUse]]:
    model = chosen_model("genres", settings)
    try:
        judge, uses = judge_of(model.arrays), [ModelUse("genres", model.name, model.version)]
    except KeyError as error:
        raise UnusableModel(settings.model_for("genres"), f"the model is incomplete: it has no {error}") from error
    if path := settings.genre_vocabulary:
        if judge.has_own_genres:
            reason = "this model has genres of its own, so it cannot be used with --genre-vocabulary"
            raise UnusableModel(settings.model_for("genres"), reason)
        definitions = read_vocabulary(path)
        lines = _embedded(definitions, settings.models_folder)
        judge = replace(judge, knowledge=adapted(judge.knowledge, [each.term for each in definitions], *lines))
        uses.append(ModelUse("genres", clean_text(path.name), sha256_of(path)[:12]))
    return judge, uses


@lru_cache(maxsize=1)
def _embedded(definitions: tuple[Definition, ...], models_folder: Path | None) -> tuple[Floats, Floats, Floats]:
    """Kept for the next master: the terms and their lines as words, and the lines as pictures."""
    terms = [each.term.replace("-", " ").replace("_", " ").lower() for each in definitions]
    lines = [each.description or term for each, term in zip(definitions, terms, strict=True)]
    embed = TextEmbedder(models_folder).embed
    return embed(terms), embed(lines), embed_descriptions(lines, models_folder)
