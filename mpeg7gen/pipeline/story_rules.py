"""The rules that divide a bulletin into stories: a model's own, or those in the user's file."""

import hashlib
from pathlib import Path

from mpeg7gen.analysis.stories.rules import BadRule, Rule, parse_rules
from mpeg7gen.model.description import ModelUse
from mpeg7gen.model.errors import SettingsError, UnusableModel
from mpeg7gen.model.settings import Settings
from mpeg7gen.model.text import clean_text
from mpeg7gen.weights.fitted import chosen_model

_MAX_RULES_BYTES = 1 << 20


def chosen_rules(settings: Settings) -> tuple[list[Rule] | None, ModelUse | None]:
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
