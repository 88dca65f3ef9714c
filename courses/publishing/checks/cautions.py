from exercises.faults import Fault


class Caution(Fault):
    """A fault that the author should hear of, but that does not stop publication."""


def caution(fault: Fault) -> Caution:
    return Caution(fault.file, fault.line, fault.message)
