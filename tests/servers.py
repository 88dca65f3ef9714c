"""Real PostgreSQL, PgBouncer and Redis servers, which only this machine can reach.

`python -m tests.servers COMMAND...` runs a command whose tests use PostgreSQL instead of SQLite.
"""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import psycopg

from tests.sites import eventually, free_port

_initdb = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), shutil.which("initdb")][0]
POSTGRESQL = _initdb and Path(_initdb).resolve().parent
PGBOUNCER = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
# Neither runs as root.
UNPRIVILEGED = {"user": "nobody", "cwd": "/"} if os.geteuid() == 0 else {}


class Server:
    def __init__(self, command, host, port, **options):
        self.command, self.host, self.port, self.options = list(map(str, command)), host, port, options

    def start(self):
        self.process = subprocess.Popen(
            self.command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **self.options
        )
        eventually(self.answers)

    def answers(self):
        assert self.process.poll() is None, f"{self.command[0]} has ended"
        with socket.socket() as probe:
            return probe.connect_ex((self.host, self.port)) == 0

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        self.process.wait()


class PostgreSQL(Server):
    url = ""

    def answers(self):
        with suppress(psycopg.OperationalError):
            return super().answers() and not psycopg.connect(self.url).close()

    def new_database(self):
        name = f"site_{secrets.token_hex(4)}"
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{self.url.rpartition('/')[0]}/{name}"


@contextmanager
def postgresql(folder=None, host="127.0.0.1", durable=False):
    """Run a PostgreSQL server.

    It refuses to run as root, so there it runs as `nobody`, in their own folder.
    """
    options = UNPRIVILEGED
    with tempfile.TemporaryDirectory(prefix="foldwise-postgresql-", dir=folder) as home:
        data, password = Path(home, "data"), Path(home, "password")
        password.write_text(secrets.token_hex(8))
        if options:
            shutil.chown(home, "nobody")
        initdb = [
            POSTGRESQL / "initdb",
            "-N",
            "-E",
            "UTF8",
            "--no-locale",
            "-U",
            "foldwise",
            "-A",
            "password",
        ]
        subprocess.run([*initdb, "--pwfile", password, data], check=True, capture_output=True, **options)
        with (data / "pg_hba.conf").open("a") as rules:
            rules.write("host all all samenet password\n")
        port = free_port()
        command = [
            POSTGRESQL / "postgres",
            "-D",
            data,
            "-h",
            host,
            "-p",
            port,
            "-k",
            "",
            *([] if durable else ["-F"]),
        ]
        server = PostgreSQL(command, host, port, **options)
        server.url = f"postgresql://foldwise:{password.read_text()}@{host}:{port}/postgres"
        server.start()
        try:
            yield server
        finally:
            server.stop(signal.SIGQUIT)


@contextmanager
def pgbouncer(database_url, mode):
    """Run PgBouncer, with its default settings but for the pool's mode, in front of one database."""
    database, port = urlsplit(database_url), free_port()
    with tempfile.TemporaryDirectory(prefix="foldwise-pgbouncer-") as home:
        if UNPRIVILEGED:
            shutil.chown(home, "nobody")
        Path(home, "users").write_text(f'"{database.username}" "{database.password}"\n')
        Path(home, "pgbouncer.ini").write_text(
            f"[databases]\n* = host={database.hostname} port={database.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            f"auth_file = {home}/users\npool_mode = {mode}\n"
        )
        server = Server([PGBOUNCER, Path(home, "pgbouncer.ini")], "127.0.0.1", port, **UNPRIVILEGED)
        server.url = database_url.replace(f":{database.port}/", f":{port}/")
        server.start()
        try:
            yield server
        finally:
            server.stop(signal.SIGKILL)


@contextmanager
def redis(folder, host="127.0.0.1", certificate=None):
    """Run Redis. With a file that holds a key and its certificate, it speaks only TLS."""
    port, password = free_port(), secrets.token_hex(8)
    options = ["--port", port, "--bind", host, "--requirepass", password, "--save", "", "--dir", folder]
    if certificate:
        options += ["--port", 0, "--tls-port", port, "--tls-auth-clients", "no"]
        options += ["--tls-cert-file", certificate, "--tls-key-file", certificate]
    server = Server(["redis-server", *options], host, port)
    server.url = f"redis{'s' if certificate else ''}://:{password}@{host}:{port}/0"
    server.start()
    try:
        yield server
    finally:
        server.stop()


if __name__ == "__main__":
    with postgresql() as database:
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"FOLDWISE_TEST_DATABASE_URL": database.url}))
