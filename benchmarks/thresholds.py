"""How often each model exercise's files earn full marks, over many secrets.

python -m benchmarks.thresholds [--secrets 100] [EXERCISE_FOLDER...]
"""

from pathlib import Path
from statistics import mean

import click

from courses.publishing.local_grading import Trial
from courses.spec.bundled import BUNDLED
from exercises.context import new_sandbox


@click.command()
@click.argument("folders", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--secrets", default=100)
@click.option("--everything", is_flag=True, help="The starter and the wrong solutions too.")
def main(folders, secrets, everything):
    models = [
        path.parent
        for path in sorted(BUNDLED.glob("exercises/*/exercise.yaml"))
        if "kind: model" in path.read_text()
    ]
    with new_sandbox() as sandbox:
        for folder in folders or models:
            files = [
                folder / "solution.py",
                *([folder / "starter.py", *folder.glob("wrong/*.py")] if everything else []),
            ]
            trials = (Trial(folder, sandbox, f"secret {number}") for number in range(secrets))
            results = [[trial.file(file.name, file.read_bytes()) for file in files] for trial in trials]
            for file, outcomes in zip(files, zip(*results, strict=True), strict=True):
                full = sum(
                    result.score == result.provisional_score == result.max_score for result in outcomes
                )
                share = mean((result.score or 0) / result.max_score for result in outcomes)
                click.echo(
                    f"{folder.name}/{file.name}: full marks on {full} of {secrets}, {share:.0%} on average"
                )
                graded = [result.criteria["holdout"] for result in outcomes if result.criteria]
                for criteria in zip(*graded, strict=True):
                    values = [criterion.value or 0 for criterion in criteria]
                    span = f"{min(values):.3f} to {max(values):.3f}"
                    click.echo(f"    {criteria[0].metric}: {span}, threshold {criteria[0].threshold}")


if __name__ == "__main__":
    main()
