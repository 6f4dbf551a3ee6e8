"""What `train` needs from each kind of model. A kind is the `TRAINER` in the module of its name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from mpeg7gen.model.labels import Label
from mpeg7gen.weights.fitted import Arrays


@dataclass(frozen=True, slots=True)
class Example:
    """One labelled file."""

    name: str  # for messages; never evidence
    evidence: Arrays  # what the analysis left in `Job.evidence`
    labels: tuple[Label, ...]  # of the trainer's kind; stories also get the topics and breaks


@dataclass(frozen=True, slots=True)
class Trainer:
    label_kind: str  # the rows that it learns from and is scored on
    fit: Callable[[Sequence[Example]], Arrays]  # raises `TooFewExamples`
    predict: Callable[[Arrays, Arrays], list[Label]]  # from a model and one file's evidence, as `describe` decides
