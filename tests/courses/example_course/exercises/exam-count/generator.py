from grader.questions import Number


def generate(rng):
    ill, well = (int(count) for count in rng.integers(100, 900, 2))
    return Number(
        prompt=f"A study has {ill} ill and {well} healthy people. How many are there?",
        answer=ill + well,
        decimals=0,
        solution="Add the two groups.",
    )
