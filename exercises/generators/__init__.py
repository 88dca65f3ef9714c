"""Built-in generators, which an exercise names as `module.function`. See docs/generators.md.

A generator is a public function `name(rng, *, parameter=default)` with a one-line docstring and an exact
return annotation, and is a pure function of its arguments. What generators share is in `support/`.
They run in the sandbox, so nothing here imports Django, and this file imports nothing.
"""
