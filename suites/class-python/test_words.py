import words


def test_counts_words():
    assert words.count("one two three") == 3


def test_ignores_extra_spaces():
    assert words.count("  one   two ") == 2


def test_counts_one_word():
    assert words.count("one") == 1
