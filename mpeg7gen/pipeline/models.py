"""Makes sure of the pretrained models, before any master needs them."""

import importlib

from mpeg7gen.model.settings import SHIPPED, TRAINABLE, Settings
from mpeg7gen.pipeline.table import select
from mpeg7gen.weights.device import running_on


def prepare_models(settings: Settings) -> None:
    """Downloads what the chosen analyses lack and checks what they have. Raises `UnusableModel`."""
    _check_trained(settings)
    _prepare(select(settings), settings)


def check_fitted_models(settings: Settings) -> None:
    """What the user has trained or written: models, rules and vocabularies. Raises `Mpeg7genError`."""
    _check_trained(settings)
    own = {"stories": settings.story_rules, "genres": settings.genre_vocabulary}
    _prepare([name for name in select(settings) if name in own and (own[name] or _is_own(name, settings))], settings)


def _is_own(kind: str, settings: Settings) -> bool:
    return settings.model_for(kind) != SHIPPED


def _check_trained(settings: Settings) -> None:
    for kind in TRAINABLE:
        if _is_own(kind, settings):
            from mpeg7gen.weights.fitted import chosen_model  # loads NumPy

            chosen_model(kind, settings)


def _prepare(analyses: list[str], settings: Settings) -> None:
    with running_on(settings.device):
        for name in analyses:
            if prepare := getattr(importlib.import_module(f"mpeg7gen.pipeline.steps.{name}"), "prepare", None):
                prepare(settings)
