"""How long the commands take to start, and to check the bundled course."""

import subprocess
import sys
import time

from benchmarks.measuring import Row, new_site, seconds, typical


def run():
    with new_site() as site:
        python = typical(lambda: subprocess.run([sys.executable, "-c", "pass"], check=True), 11)
        yield Row("`foldwise --help`", typical(lambda: site.run("--help"), 11), at_most=0.2)
        yield Row("Python doing nothing", python)
        for which, target in (("first", 15), ("second", 5)):
            start = time.perf_counter()
            with site.serving(command="demo"):
                yield Row(
                    f"`foldwise demo` until it serves, {which} time",
                    time.perf_counter() - start,
                    at_most=target,
                )
        yield Row("`foldwise check` on the bundled course", seconds(lambda: site.run("check")), at_most=120)
