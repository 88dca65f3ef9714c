"""Text as numbers: the bag of words, and TF-IDF."""

import math
import re

import numpy as np

from grader.generating import (
    Mistake,
    fixed,
    generator,
    markdown_table,
    number,
    paragraphs,
    pick,
    require,
    sample,
)
from grader.questions import Grid, GridResponse, Number

# Each word, with a longer one that holds it.
_SYMPTOMS = {
    "pain": "painful",
    "cough": "coughing",
    "fever": "feverish",
    "itch": "itchy",
    "cramp": "cramping",
}
_SENTENCES = (
    "{} again today.",
    "{} at night.",
    "{} since last week.",
    "The {} is worse.",
    "The {} is easing.",
    "No {} this morning.",
    "Some {} after lunch.",
    "Less {} now.",
)
_TOKENS = "Lower-case the text and drop its punctuation. Only whole words count."


@generator
def word_counts(rng: np.random.Generator) -> Grid:
    """Fill in the bag-of-words table of two messages."""
    vocabulary = sorted(sample(rng, list(_SYMPTOMS), 3))
    messages = [_message(rng, vocabulary) for _ in range(2)]

    def counted(pattern: str) -> list[list[float]]:
        return [[len(re.findall(pattern.format(word), text)) for word in vocabulary] for text in messages]

    cells = counted(r"(?i)\b{}\b")
    responses = [
        GridResponse(
            cells=np.minimum(cells, 1).tolist(),
            mistake="presence for count",
            feedback="Count every time that a word occurs, not just whether it does.",
        ),
        GridResponse(
            cells=counted(r"\b{}\b"),
            mistake="capitals left out",
            feedback="After lower-casing, a word counts the same at the start of a sentence.",
        ),
        GridResponse(
            cells=counted("(?i){}"),
            mistake="parts of words counted",
            feedback="A longer form of a word is a different token, which would have a column of its own.",
        ),
    ]
    require(len({str(np.array(each, int)) for each in (cells, *(r.cells for r in responses))}) == 4)
    return Grid(
        prompt=paragraphs(
            "Two patients send these messages.",
            *(f"> **{index}.** {text}" for index, text in enumerate(messages, 1)),
            f"Fill in three columns of their **bag of words**. {_TOKENS}",
        ),
        rows=["Message 1", "Message 2"],
        columns=vocabulary,
        cells=cells,
        responses=responses,
        solution=paragraphs(
            "These are the tokens, with those that count in bold.",
            "\n".join(f"1. {_marked(text, vocabulary)}" for text in messages),
        ),
    )


@generator
def tf_idf(rng: np.random.Generator) -> Number:
    """The TF-IDF weight of one word in one message."""
    vocabulary = sorted(sample(rng, list(_SYMPTOMS), 3))
    word, message = pick(rng, vocabulary), _message(rng, vocabulary)
    tokens = _tokens(message)
    count = tokens.count(word)
    require(count >= 2)
    total = pick(rng, (200, 400, 500, 800, 1000))
    holding = {each: int(rng.integers(5, total // 3)) for each in vocabulary}
    uses = {each: holding[each] + int(rng.integers(6, 2 * holding[each])) for each in vocabulary}
    idf = math.log(total / holding[word])
    base = "The question asks for the natural logarithm, ln."
    return number(
        count * idf,
        [
            Mistake("wrong log base", count * idf / math.log(10), f"You used base 10. {base}"),
            Mistake("wrong log base", count * idf / math.log(2), f"You used base 2. {base}"),
            Mistake("IDF alone", idf, "That is the IDF. Multiply it by the word's count in this message."),
            Mistake("ratio upside down", -count * idf, "The number of all the messages goes on top."),
            Mistake(
                "share for count",
                count / len(tokens) * idf,
                f"You took TF as {count} / {len(tokens)}. Here TF is a plain count, not a share.",
            ),
            Mistake(
                "uses for messages",
                count * math.log(total / uses[word]),
                f"You took DF as {uses[word]}. "
                "DF counts the messages that hold the word, however often each one uses it.",
            ),
        ],
        decimals=2,
        steps=count + 1,
        prompt=paragraphs(
            f"A clinic has $N = {total}$ messages. This is one of them.",
            f"> {message}",
            markdown_table(
                ["Word", "Messages that hold it", "Uses in all"],
                [(each, holding[each], uses[each]) for each in vocabulary],
            ),
            rf"What is the **TF-IDF** weight of *{word}* in this message? Use $\mathrm{{TF}} \times "
            rf"\ln(N / \mathrm{{DF}})$, where TF is a plain count. {_TOKENS}",
        ),
        solution=paragraphs(
            f"The tokens are: {_marked(message, [word])}.",
            f"So TF is {count}. The word is in {holding[word]} messages, which is its DF.",
            rf"${count} \times \ln({total} / {holding[word]}) = {count} \times {fixed(idf, 4)} = "
            f"{fixed(count * idf, 2)}$",
        ),
    )


def _message(rng: np.random.Generator, vocabulary: list[str]) -> str:
    sentences = [form.format(pick(rng, vocabulary)).capitalize() for form in sample(rng, _SENTENCES, 4)]
    sentences.append(f"Still {_SYMPTOMS[pick(rng, vocabulary)]}.")
    return " ".join(sample(rng, sentences, len(sentences)))


def _tokens(text: str) -> list[str]:
    return re.findall("[a-z]+", text.lower())


def _marked(text: str, words: list[str]) -> str:
    return " ".join(f"**{token}**" if token in words else token for token in _tokens(text))
