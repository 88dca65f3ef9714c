import pytest
from django.db import transaction

from tests.access.world import World


@pytest.fixture(scope="module")
def world(django_db_setup, django_db_blocker, sandbox):
    with django_db_blocker.unblock(), transaction.atomic():
        yield World(sandbox)
        transaction.set_rollback(True)
