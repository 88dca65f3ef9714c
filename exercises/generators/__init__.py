"""Built-in generators, which an exercise names as `module.function`. See docs/generators.md.

A generator is a public function `name(rng, *, parameter=default)` with a one-line docstring and an exact
return annotation, and is a pure function of its arguments. Modules with a leading underscore only support
the others. Generators run in the sandbox, so nothing here imports Django, and this file imports nothing.
"""
