import unittest

from sorting import insertion_sort


class Sorting(unittest.TestCase):
    def test_shuffled(self):
        self.assertEqual(insertion_sort([3, 1, 2]), [1, 2, 3])

    def test_repeats(self):
        self.assertEqual(insertion_sort([2, 1, 2]), [1, 2, 2])

    def test_negative(self):
        self.assertEqual(insertion_sort([1, -5]), [-5, 1])
