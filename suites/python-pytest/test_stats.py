import pytest
import stats


def test_mean_basic():
    assert stats.mean([1, 2, 6]) == 3


def test_median_basic():
    assert stats.median([9, 1, 5]) == 5


def test_median_of_even_count():
    assert stats.median([4, 1, 3, 2]) == 2.5


def test_empty_input_is_refused():
    with pytest.raises(ValueError, match="no values"):
        stats.mean([])
