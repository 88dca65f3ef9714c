from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse

from exercises.queue import live_workers


@login_not_required
def health(_request: HttpRequest) -> JsonResponse:
    """200 when the site can take submissions."""
    try:
        return JsonResponse({"status": "ok", "workers": live_workers().count()})
    except DatabaseError:
        return JsonResponse({"status": "no database"}, status=503)
