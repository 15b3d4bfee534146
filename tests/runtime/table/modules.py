"""The tests that play each case by both games' rules, and so count toward the vocabulary of both."""

from tests.runtime.table import test_figures, test_hands, test_items_and_harm, test_own_words, test_space

EITHER_GAME = [test_figures, test_hands, test_items_and_harm, test_own_words, test_space]
