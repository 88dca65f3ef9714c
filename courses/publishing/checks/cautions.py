from exercises.faults import Fault


class Caution(Fault):
    """A fault that is reported as a warning and does not stop publication."""


def caution(fault: Fault) -> Caution:
    return Caution(fault.file, fault.line, fault.message)
