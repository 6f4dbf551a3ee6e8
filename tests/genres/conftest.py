import pytest

from mpeg7gen.analysis.genres.decision import judge_of
from mpeg7gen.weights.fitted import shipped_model


@pytest.fixture(scope="session")
def judge():
    return judge_of(shipped_model("genres").arrays)
