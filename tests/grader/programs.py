"""Made-up programs that have little in common, and the disguises that a copier gives them."""

import ast
import re
from random import Random

NAMES = ["rows", "total", "share", "best", "count", "labels"]


def program(seed, lines=14):
    rng = Random(seed)

    def value(depth):
        if not depth:
            return rng.choice([*NAMES, "1", "0.5"])
        one, other = value(depth - 1), value(rng.randrange(depth))
        return rng.choice(
            [
                f"{one} {rng.choice(['+', '-', '*', '/'])} {other}",
                f"{rng.choice(['sum', 'len', 'max', 'min', 'abs', 'sorted'])}({one})",
                f"np.{rng.choice(['mean', 'sqrt', 'log2', 'unique', 'argmax', 'array'])}({one})",
                f"{rng.choice(NAMES)}[{one}]",
                f"[{one} for each in {other}]",
            ]
        )

    def statement():
        change = f"{rng.choice(NAMES)} {rng.choice(['=', '=', '+='])} {value(2)}"
        head = rng.choice(["", "", f"for each in {value(1)}:", f"if {value(1)} > {value(0)}:"])
        return f"    {head}\n        {change}" if head else f"    {change}"

    body = "\n".join(statement() for _ in range(lines))
    return f"import numpy as np\n\ndef helper(rows, labels):\n{body}\n    return {value(1)}\n"


def disguised(source):
    """Return the same program with other names, comments, a docstring and another layout."""
    renamed = re.sub(rf"\b({'|'.join(NAMES)}|helper|each|np)\b", lambda name: f"my_{name[0][::-1]}", source)
    laid_out = ast.unparse(ast.parse(renamed)).replace("    ", "  ").replace(" + ", "+")
    wrapped = re.sub(r"(?m)^( +\w+ = )(.*)", r"\1(\2)  # my own work", laid_out)
    return re.sub(r"(?m)^(def .*:)$", r'\1\n  """Works it all out."""\n', wrapped) + "\n"
