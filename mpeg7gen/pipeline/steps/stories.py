from fractions import Fraction

from mpeg7gen.analysis.coverage import Coverage, edges_of
from mpeg7gen.analysis.stories.categories import SURE, categorise
from mpeg7gen.analysis.stories.details import Details
from mpeg7gen.analysis.stories.division import Piece, divide
from mpeg7gen.analysis.stories.evidence import gather_evidence
from mpeg7gen.analysis.stories.screen import read_banners
from mpeg7gen.analysis.stories.topics import Topics
from mpeg7gen.model.broadcast import CategorisedShot, ShotCategory, Story, StoryKind
from mpeg7gen.model.description import ModelUse, NotAnalysed
from mpeg7gen.model.errors import UnusableModel
from mpeg7gen.model.settings import Settings
from mpeg7gen.model.time import Span
from mpeg7gen.pipeline.bulletin import programme_of
from mpeg7gen.pipeline.job import Job, Stage, Steps
from mpeg7gen.pipeline.likeness import compare_shots, prepare_likeness
from mpeg7gen.pipeline.meaning import prepare_meaning, understand
from mpeg7gen.pipeline.story_rules import chosen_rules
from mpeg7gen.pipeline.table import can_run
from mpeg7gen.weights.fitted import chosen_model, shipped_model

_LONGEST_INTERLUDE = 420  # seconds, within a bulletin
_NOTHING_TO_GO_BY = NotAnalysed("needs shots or a transcript, and has neither")


def prepare(settings: Settings) -> None:
    chosen, ours = chosen_model("stories", settings).arrays, shipped_model("stories").arrays
    if any(name not in chosen or (name != "rules" and chosen[name].shape != ours[name].shape) for name in ours):
        raise UnusableModel(settings.model_for("stories"), "the model's arrays have the wrong sizes; train it again")
    chosen_rules(settings)
    prepare_meaning(settings)
    if can_run("keyframes", settings):
        prepare_likeness(settings)


def analyse(job: Job) -> Steps[Story]:
    yield Stage.SCAN
    job.shared(understand)
    if can_run("keyframes", job.settings) and job.shots:
        job.shared(compare_shots)
    yield Stage.CLOSE_LOOK
    if not any(isinstance(job.outcomes.get(name), tuple) for name in ("shots", "speech")):
        return _NOTHING_TO_GO_BY
    programme, vocabulary = programme_of(job), shipped_model("topics")
    topics = Topics(programme.sentences, programme.meanings, vocabulary.arrays)
    banners = read_banners(programme.lines, programme.sentences)
    categories = categorise(programme, banners, topics.name_around)
    evidence = job.evidence["stories"] = gather_evidence(programme, banners, categories)

    model, (rules, rules_file) = chosen_model("stories", job.settings), chosen_rules(job.settings)
    job.models.update(ModelUse("stories", each.name, each.version) for each in (model, vocabulary, rules_file) if each)
    pieces = divide(evidence, model.arrays, rules)
    job.shot_categories = _in_the_bulletin(categories, pieces)
    return Details(programme, banners, categories, topics).stories(pieces)


def _in_the_bulletin(categories: list[CategorisedShot], pieces: list[Piece]) -> tuple[CategorisedShot, ...]:
    """An interlude may be a whole film, whose shots play no part in the news."""
    anywhere = (ShotCategory.COMMERCIAL, ShotCategory.PROGRAMME_LOGO)
    others = Coverage(
        Span(Fraction(each.start), Fraction(each.end))
        for each in pieces
        if each.kind is not StoryKind.NEWS and each.end - each.start > _LONGEST_INTERLUDE
    )
    shares = others.shares(*edges_of(each.span for each in categories))
    return tuple(
        each
        for each, share in zip(categories, shares, strict=True)
        if pieces and each.confidence >= SURE and (share < 0.5 or each.category in anywhere)
    )
