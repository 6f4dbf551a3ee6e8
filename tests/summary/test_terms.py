import pytest

from mpeg7gen.analysis.summary.terms import terms_of


@pytest.mark.parametrize(
    "sentence",
    [
        "SENATOR McCAIN WILL VISIT THE FLOODED TOWNS.",
        "THE FLOODED TOWNS WERE BUILT IN THE 1990s.",
        "AL QAEDA's iPOD WAS IN THE FLOODED TOWNS.",
        "Senator Will Visit The Flooded Towns",
    ],
)
def test_capitals_on_every_word_make_no_names(sentence):
    terms = list(terms_of(sentence, "en"))
    assert {"flooded", "towns"} <= {term.key for term in terms}
    assert not [term for term in terms if term.is_name or " " in term.spelling]


def test_short_forms_in_capitals_leave_the_names():
    terms = terms_of("The FBI, NATO and UNICEF met John McCain.", "en")
    assert [term.spelling for term in terms if term.is_name] == ["FBI", "NATO", "UNICEF", "John McCain"]
