"""Valid input, damaged as a bad copy or a careless edit would damage it."""

from hypothesis import strategies as st


@st.composite
def mutated(draw, samples):
    """One of `samples` (all text or all bytes), with pieces cut, repeated, spliced in or replaced."""
    sample = draw(st.sampled_from(samples))
    noise = st.binary(max_size=4) if isinstance(sample, bytes) else st.text(max_size=4)

    def span(whole):
        start = draw(st.integers(0, len(whole)))
        return start, draw(st.integers(start, min(len(whole), start + 40)))

    for _ in range(draw(st.integers(1, 4))):
        start, stop = span(sample)
        other = draw(st.sampled_from(samples))
        pieces = [sample[:0], sample[start:stop] * 2, sample[start:stop] * 300, other[slice(*span(other))]]
        sample = sample[:start] + draw(st.sampled_from(pieces) | noise) + sample[stop:]
    return sample
