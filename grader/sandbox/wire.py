"""What passes between the supervisor, the fork server and a child.

Requests to a child are pickles, since the sender is trusted. What a child sends is a kind, a length and
plain bytes, and is never unpickled.
"""

import struct
from enum import IntEnum

# To the fork server: an order and its argument. It answers with a process id.
ORDER = struct.Struct("!Bi")
ANSWER = struct.Struct("!i")
FRAME = struct.Struct("!BI")


class Order(IntEnum):
    # With an `Access`.
    FORK = 1
    # With a process id.
    END = 2
    BRANCH = 3


class Access(IntEnum):
    """What a child may read beside the libraries. Each level includes the one before."""

    LIBRARIES = 0
    # The data files that scikit-learn ships.
    DATASETS = 1
    # The ready-made generators, which can work out the answer to a student's question.
    GENERATORS = 2


class Kind(IntEnum):
    DONE = 1
    # A verdict, an exception class and a message, separated by the first two line breaks.
    FAILED = 2
    # Where the code has got to, so that a timeout can say what used the time.
    AT = 3
    NOTE = 4
    FIGURE = 5
