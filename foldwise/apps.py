from importlib import import_module

from django.apps import AppConfig, apps
from django.core.management import call_command
from django.db.models.signals import post_migrate


class FoldwiseConfig(AppConfig):
    name = "foldwise"

    def ready(self) -> None:
        import_module("foldwise.celery")
        import_module("foldwise.checks")
        post_migrate.connect(_create_cache_table, sender=apps.get_app_config("courses"))


def _create_cache_table(using: str, **_: object) -> None:
    call_command("createcachetable", database=using, verbosity=0)
