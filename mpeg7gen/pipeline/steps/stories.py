import hashlib
from fractions import Fraction
from pathlib import Path

from mpeg7gen.analysis.events.coverage import Coverage, edges_of
from mpeg7gen.analysis.stories.categories import SURE, categorise
from mpeg7gen.analysis.stories.details import Details
from mpeg7gen.analysis.stories.division import Piece, divide
from mpeg7gen.analysis.stories.evidence import gather_evidence
from mpeg7gen.analysis.stories.rules import BadRule, Rule, parse_rules
from mpeg7gen.analysis.stories.screen import read_banners
from mpeg7gen.analysis.stories.topics import Topics
from mpeg7gen.model.broadcast import CategorisedShot, ShotCategory, Story, StoryKind
from mpeg7gen.model.description import ModelUse, NotAnalysed
from mpeg7gen.model.errors import SettingsError, UnusableModel
from mpeg7gen.model.settings import Settings
from mpeg7gen.model.text import clean_text
from mpeg7gen.model.time import Span
from mpeg7gen.pipeline.bulletin import programme_of
from mpeg7gen.pipeline.job import Job, Stage, Steps
from mpeg7gen.pipeline.likeness import compare_shots, prepare_likeness
from mpeg7gen.pipeline.meaning import prepare_meaning
from mpeg7gen.weights.fitted import chosen_model, shipped_model

_MAX_RULES_BYTES = 1 << 20
_LONGEST_INTERLUDE = 420  # seconds, within a bulletin
_NOTHING_TO_GO_BY = NotAnalysed("needs shots or a transcript, and has neither")


def prepare(settings: Settings) -> None:
    chosen, ours = chosen_model("stories", settings).arrays, shipped_model("stories").arrays
    if any(name not in chosen or (name != "rules" and chosen[name].shape != ours[name].shape) for name in ours):
        raise UnusableModel(settings.model_for("stories"), "the model's arrays have the wrong sizes; train it again")
    _chosen_rules(settings)
    prepare_meaning(settings)
    if _compares_shots(settings):
        prepare_likeness(settings)


def analyse(job: Job) -> Steps[Story]:
    yield Stage.SCAN
    if _compares_shots(job.settings) and job.shots:
        job.shared(compare_shots)
    yield Stage.CLOSE_LOOK
    if not any(isinstance(job.outcomes.get(name), tuple) for name in ("shots", "speech")):
        return _NOTHING_TO_GO_BY
    programme, vocabulary = programme_of(job), shipped_model("topics")
    topics = Topics(programme.sentences, programme.meanings, vocabulary.arrays)
    banners = read_banners(programme.lines, programme.sentences)
    categories = categorise(programme, banners, topics.name_around)
    evidence = job.evidence["stories"] = gather_evidence(programme, banners, categories)

    model, (rules, rules_file) = chosen_model("stories", job.settings), _chosen_rules(job.settings)
    job.models.update(ModelUse("stories", each.name, each.version) for each in (model, vocabulary, rules_file) if each)
    pieces = divide(evidence, model.arrays, rules)
    job.shot_categories = _in_the_bulletin(categories, pieces)
    return Details(programme, banners, categories, topics).stories(pieces)


def _compares_shots(settings: Settings) -> bool:
    return not {"shots", "keyframes"} & set(settings.skip)


def _chosen_rules(settings: Settings) -> tuple[list[Rule] | None, ModelUse | None]:
    """None for the HMM. With the user's file, if they come from one."""
    path = settings.story_rules
    if path and settings.story_method == "hmm":
        raise SettingsError("--story-rules cannot be used with --story-method hmm")
    if not path and settings.story_method != "rules":
        return None, None
    try:
        if not path:
            return parse_rules(chosen_model("stories", settings).arrays["rules"].tolist()), None
        content = _content_of(path)
        rules = parse_rules(content.decode("utf-8-sig").splitlines())
    except UnicodeDecodeError as error:
        raise UnusableModel(str(path), "is not UTF-8 text; save it as UTF-8") from error
    except BadRule as error:
        raise UnusableModel(path or settings.model_for("stories"), str(error)) from error
    return rules, ModelUse("stories", clean_text(path.name), hashlib.sha256(content).hexdigest()[:12])


def _content_of(path: Path) -> bytes:
    try:
        if path.stat().st_size > _MAX_RULES_BYTES:
            raise UnusableModel(path, "is too large for a file of rules: the limit is 1 MB")
        return path.read_bytes()
    except OSError as error:
        raise UnusableModel(path, f"the rules cannot be read ({error.strerror})") from error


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
