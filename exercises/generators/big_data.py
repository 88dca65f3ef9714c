"""Data at scale: combining what several machines have worked out."""

from statistics import mean
from typing import Annotated

import numpy as np
from pydantic import Field

from grader.generating import Mistake, fixed, generator, markdown_table, number, paragraphs, pick, require
from grader.questions import Blanks, Number

_CLINICS = ("eye", "heart", "skin")


@generator
def map_and_reduce(rng: np.random.Generator, *, machines: Annotated[int, Field(ge=2, le=4)] = 3) -> Blanks:
    """Work out one key's mean from records that are spread over several machines."""
    clinic = pick(rng, _CLINICS)
    records = [[(pick(rng, _CLINICS), int(rng.integers(5, 60))) for _ in range(4)] for _ in range(machines)]
    waits = [[wait for name, wait in held if name == clinic] for held in records]
    require(all(waits))
    total, count = sum(map(sum, waits)), sum(map(len, waits))
    means = Mistake(
        "mean of means",
        mean(map(mean, waits)),
        "You averaged the machines' means, which gives one with few records as much say as one with many.",
    )
    return Blanks(
        prompt=paragraphs(
            f"Each record holds a clinic and a wait in minutes. They are spread over {machines} machines.",
            markdown_table(
                ["Machine", "Records"],
                [
                    (index, ", ".join(f"({name},&nbsp;{wait})" for name, wait in held))
                    for index, held in enumerate(records, 1)
                ],
            ),
            "To find each clinic's mean wait, **map** turns a record into the key *clinic* and the value "
            "(*wait*, 1). **Reduce** adds up each half of a key's values.",
        ),
        text=f"For the key *{clinic}*, reduce gives a total of [[total]] and a count of [[count]]. "
        "The mean wait is [[mean]].",
        blanks={
            "total": Number(answer=total, decimals=0, unit="minutes", name="total"),
            "count": Number(answer=count, decimals=0, name="count"),
            "mean": number(
                total / count, [means], decimals=1, unit="minutes", follows="total / count", prompt=""
            ),
        },
        solution=paragraphs(
            f"The values with the key *{clinic}* come together from every machine: "
            f"{', '.join(f'({wait}, 1)' for held in waits for wait in held)}.",
            f"They add up to ({total}, {count}), so the mean is "
            f"${total} / {count} = {fixed(total / count, 1)}$.",
        ),
    )
