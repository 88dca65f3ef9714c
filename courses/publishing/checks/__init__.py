"""The checks that `foldwise check` runs on a built course. Each yields faults; a `Caution` only warns."""
