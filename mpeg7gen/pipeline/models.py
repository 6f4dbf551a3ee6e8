"""Makes sure of the pretrained models, before any master needs them."""

import importlib

from mpeg7gen.model.settings import SHIPPED, TRAINABLE, Settings
from mpeg7gen.pipeline.table import select
from mpeg7gen.weights.device import running_on


def prepare_models(settings: Settings) -> None:
    """Downloads what the chosen analyses lack and checks what they have. Raises `UnusableModel`."""
    check_fitted_models(settings)
    with running_on(settings.device):
        for name in select(settings):
            if prepare := getattr(importlib.import_module(f"mpeg7gen.pipeline.steps.{name}"), "prepare", None):
                prepare(settings)


def check_fitted_models(settings: Settings) -> None:
    """Those that the user has trained. Raises `UnusableModel`."""
    for kind in TRAINABLE:
        if settings.model_for(kind) != SHIPPED:
            from mpeg7gen.weights.fitted import chosen_model  # loads NumPy

            chosen_model(kind, settings)
