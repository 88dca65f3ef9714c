"""Runs gunicorn: `python -m foldwise.gunicorn_server MODULE DESCRIPTOR` serves a module's `application`.

gunicorn's own command would import from the current folder first, and run any `gunicorn.conf.py` in it.
"""

import sys
from importlib import import_module

from gunicorn.app.base import BaseApplication

from foldwise.cores import cores


class Server(BaseApplication):
    def __init__(self, module: str, descriptor: str) -> None:
        self.module, self.descriptor = module, descriptor
        super().__init__()

    def load_config(self) -> None:
        for name, value in {
            "bind": f"fd://{self.descriptor}",
            "workers": min(cores(), 8),
            "worker_class": "gthread",
            "threads": 4,
            "preload_app": True,
            "keepalive": 15,
            "graceful_timeout": 3,
            "loglevel": "warning",
            "control_socket_disable": True,
        }.items():
            self.cfg.set(name, value)

    def load(self) -> object:
        return import_module(self.module).application


if __name__ == "__main__":
    Server(*sys.argv[1:]).run()
