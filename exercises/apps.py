from importlib import import_module

from django.apps import AppConfig


class ExercisesConfig(AppConfig):
    name = "exercises"

    def ready(self) -> None:
        # They register their tasks with the queue.
        for module in ("submissions", "variants"):
            import_module(f"exercises.{module}")
