"""The labs, which a lesson places with `::: lab NAME`. See docs/labs.md.

Each is a module whose `generate(rng)` works out every position of its slider. `tree_depth.py` is the lab
`tree-depth`. Modules with a leading underscore only support the others.
"""
