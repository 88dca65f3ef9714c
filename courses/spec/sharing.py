from exercises.kinds.model import ModelTask


def can_share(one: ModelTask, other: ModelTask) -> bool:
    """Return whether two exercises on the same table would split it alike."""
    reading = {"id", "columns", "types", "image_size"}
    return one.split == other.split and one.data.model_dump(include=reading) == other.data.model_dump(
        include=reading
    )
