"""Each kind of job, as the side outside the sandbox runs it."""
