import unittest

from sorting import insertion_sort


class Sorting(unittest.TestCase):
    def test_shuffled(self):
        self.assertEqual(insertion_sort([3, 1, 2]), [1, 2, 3])
