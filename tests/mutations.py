"""Valid text, damaged as careless editing or a bad copy would damage it."""

from hypothesis import strategies as st


def mutated(rng, texts, pieces):
    """Return one of `texts` with up to four cuts, splices from the others, repeats and stray `pieces`."""
    text = rng.choice(texts)
    for _ in range(rng.randint(1, 4)):
        start, end = _span(rng, text)
        other = rng.choice(texts)
        replacements = [
            text[:0],
            other[slice(*_span(rng, other))],
            text[start:end] * rng.randint(2, 40),
            rng.choice(pieces) + text[start:end],
        ]
        text = text[:start] + rng.choice(replacements) + text[end:]
    return text


def damaged(texts):
    """Return a strategy for mutated text or bytes, whose stray pieces are anything at all."""
    piece = st.binary(max_size=4) if isinstance(texts[0], bytes) else st.text(max_size=4)
    return st.builds(mutated, st.randoms(use_true_random=False), st.just(texts), st.lists(piece, min_size=1))


def jumbled(rng, pieces):
    """Return a format's own signs and words, in no order."""
    return "".join(rng.choice(pieces) for _ in range(rng.randint(0, 25)))


def _span(rng, text):
    start = rng.randint(0, len(text))
    return start, min(start + rng.choice([1, 2, 5, 20, 100]), len(text))
