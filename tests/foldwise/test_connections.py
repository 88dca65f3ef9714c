"""Reaching Redis over TLS, and PostgreSQL through PgBouncer."""

import pytest
import trustme

from tests import servers
from tests.courses.example import EXAMPLE, SOLUTION
from tests.sites import Site

pytestmark = pytest.mark.thorough

CONNECTS = """
from foldwise.celery import app
try:
    print(app.connection_for_write().default_channel.client.ping())
except Exception as error:
    print(error)
"""
SHOWS_THE_LIMIT = """
from django.db import connection
with connection.cursor() as cursor:
    cursor.execute("SHOW idle_in_transaction_session_timeout")
    print(*cursor.fetchone())
"""
# Between one row and the next, another client takes the pooled connection that was used last.
READS_ROW_BY_ROW = """
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
rows = MigrationRecorder.Migration.objects.iterator(1)
next(rows)
(other := connection.copy()).cursor().execute("BEGIN")
print(len(list(rows)) + 1 == MigrationRecorder.Migration.objects.count())
"""


@pytest.mark.parametrize(
    ("certified", "trusted", "said"),
    [
        ("127.0.0.1", True, "True"),
        ("127.0.0.1", False, "certificate verify failed"),
        ("other.example.edu", True, "mismatch"),
    ],
)
def test_redis_over_tls_needs_a_trusted_certificate_in_its_own_name(
    tmp_path, example_site, installed, certified, trusted, said
):
    installed("redis-server")
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    authority.issue_cert(certified).private_key_and_cert_chain_pem.write_to_path(tmp_path / "server.pem")
    with servers.redis(tmp_path, certificate=tmp_path / "server.pem") as broker:
        site = example_site(broker_url=broker.url + f"?ssl_ca_certs={tmp_path}/authority.pem" * trusted)
        assert said in site.script(CONNECTS)


@pytest.mark.parametrize("mode", ["session", "transaction"])
def test_a_site_migrates_grades_and_is_backed_up_through_pgbouncer(tmp_path, postgres, mode):
    if not servers.PGBOUNCER:
        pytest.skip("PgBouncer is not installed")
    direct = postgres.new_database()
    with servers.pgbouncer(direct, mode) as pooler:
        site = Site(tmp_path, database_url=f"{pooler.url}?pool_mode={mode}")
        site.run("load", EXAMPLE)
        with site.serving("--workers", 1):
            api = site.client(*site.enrol("example", "pooled"))
            assert api.graded("example/own-pace/irises", SOLUTION)["verdict"] == "graded"
        site.run("backup", "site.backup")
        assert site.script(READS_ROW_BY_ROW) == "True\n"
        # This would wait for ever if a pooled connection had kept the lock on migrating.
        assert Site(tmp_path, database_url=direct).script(SHOWS_THE_LIMIT) == "15s\n"
