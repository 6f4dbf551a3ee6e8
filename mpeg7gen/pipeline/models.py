"""Makes sure of the pretrained models, before any master needs them."""

import importlib

from mpeg7gen.model.settings import Settings
from mpeg7gen.pipeline.table import select
from mpeg7gen.weights.device import running_on


def prepare_models(settings: Settings) -> None:
    """Downloads what the chosen analyses lack and checks what they have. Raises `UnusableModel`."""
    with running_on(settings.device):
        for name in select(settings):
            if prepare := getattr(importlib.import_module(f"mpeg7gen.pipeline.steps.{name}"), "prepare", None):
                prepare(settings)
