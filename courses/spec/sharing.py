from exercises.kinds.model import ModelTask


def can_share(one: ModelTask, other: ModelTask) -> bool:
    """Return whether two exercises on the same table would split it alike."""
    return one.split == other.split and (one.data.id, one.data.columns) == (other.data.id, other.data.columns)
