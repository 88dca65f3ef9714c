from importlib import import_module

from django.apps import AppConfig


class CoursesConfig(AppConfig):
    name = "courses"

    def ready(self) -> None:
        # They listen to the queue, in the worker too, which loads no views.
        for module in (
            "assignments.settling",
            "exams.sittings",
            "gradebook.regrading",
            "gradebook.rerunning",
            "stocking",
            "authoring.errands",
            "competitions.inspecting",
            "insight.comparing",
            "wizard.jobs",
        ):
            import_module(f"courses.{module}")
