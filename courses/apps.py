from importlib import import_module

from django.apps import AppConfig


class CoursesConfig(AppConfig):
    name = "courses"

    def ready(self) -> None:
        # They listen to the queue, in the worker too, which loads no views.
        for module in (
            "marks.summary",
            "exams.sittings",
            "gradebook.regrades",
            "gradebook.reruns",
            "assignments.variant_pool",
            "authoring.jobs",
            "competitions.cheat_checks",
            "insight.similar_code",
            "wizard.jobs",
        ):
            import_module(f"courses.{module}")
