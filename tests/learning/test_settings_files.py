import pytest

from mpeg7gen.cli.config import read_config
from mpeg7gen.cli.program import program
from mpeg7gen.model.errors import SettingsError


@pytest.fixture
def read(tmp_path):
    def settings_of(text):
        (path := tmp_path / "settings.toml").write_text(text)
        return read_config(path, [each for each in program.commands["watch"].params if each.opts[-1][0] == "-"])

    return settings_of


def test_quoted_values_and_other_spellings_of_names_give_the_clean_files_settings(read):
    typed = '\ufeffSettle = "2,5"\n"Audio track" = " 2"\n--allow_truncated = "Yes"\n'
    assert read(typed) == {"settle": 2.5, "audio_track": 2, "allow_truncated": True}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("settle = 2,5", "line 2.*write a decimal point"),
        ('settle = "1,000"', "settle: must be a number"),
        ("once = True", "line 2.*in small letters"),
        ("language = fr", "line 2.*put text in quotation marks"),
        ("language = \u201cfr\u201d", "line 2.*straight quotation marks"),
        ('manifest = "C:\\masters\\a.csv"', "line 2.*'single' quotation marks"),
        ("My settings", "line 2.*NAME = VALUE"),
    ],
)
def test_a_slip_is_named_with_its_cause(read, line, cause):
    with pytest.raises(SettingsError, match=cause):
        read(f"audio-track = 1\n{line}\n")
