"""Makes the same code give the same result, every time."""

import random
import sys

SEED = 0
_entropy = random.Random()


def reseed() -> None:
    # The site reads SEED without loading NumPy.
    import numpy as np

    random.seed(SEED)
    np.random.seed(SEED)
    # Where NumPy gets a seed for default_rng(), and for any other generator that is given none.
    _entropy.seed(SEED)
    np.random.bit_generator.randbits = _entropy.getrandbits  # type: ignore[attr-defined]
    if torch := sys.modules.get("torch"):
        torch.default_generator.manual_seed(SEED)
