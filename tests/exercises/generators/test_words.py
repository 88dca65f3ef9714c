import math
import re

from sklearn.feature_extraction.text import CountVectorizer

from exercises.generators import words
from tests.exercises.generators.harness import checks, table


def counts(shown, vocabulary):
    messages = re.findall(r"^> (.*)", shown.prompt, re.MULTILINE)
    return CountVectorizer(vocabulary=vocabulary).transform(messages).toarray()


@checks(words.word_counts)
def test_word_counts(shown):
    return counts(shown, shown.columns)


@checks(words.tf_idf)
def test_tf_idf(shown):
    word = re.search(r"weight of \*(\w+)\*", shown.prompt)[1]
    total = int(re.search(r"N = (\d+)", shown.prompt)[1])
    (holding,) = (int(row[1]) for row in table(shown.prompt) if row[0] == word)
    return counts(shown, [word])[0, 0] * (math.log(total) - math.log(holding))
