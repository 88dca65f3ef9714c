"""The two processes that grade a notebook: the student's runs the cells, and the checker's runs the tests.

These are the tasks that the supervisor may ask for. See "Notebooks" in docs/security.md.
"""

from grader.inside.notebook.checker import run_test, start_checker
from grader.inside.notebook.outline import outline
from grader.inside.notebook.student import run_cell, serve, start_student

__all__ = ["outline", "run_cell", "run_test", "serve", "start_checker", "start_student"]
