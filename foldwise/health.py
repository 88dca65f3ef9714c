from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError, InterfaceError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from courses.operations.vitals import vitals


@login_not_required
@never_cache
def health(_request: HttpRequest) -> JsonResponse:
    """Answer 200 if the site can take submissions. That needs no worker, since submissions can wait."""
    try:
        found = vitals()
    except (DatabaseError, InterfaceError):
        found = {"status": "no database"}
    return JsonResponse(found, status=200 if found["status"] == "ok" else 503)
