"""The API's root. Every refusal is JSON with a `message`."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, ValidationError
from ninja.security import HttpBearer

from courses.limits import rates
from courses.models import User
from courses.people.tokens import user_with
from courses.web.assignments import api as assignments
from courses.web.competitions import api as competitions
from courses.web.gradebook import api as gradebook
from courses.web.middleware import refusal
from exercises.submissions import Refused


class Bearer(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        if user := user_with(token):
            rates.admit(request, user)
        else:
            rates.note_wrong_token(request)
        return user


api = NinjaAPI(title="Foldwise", version="1", auth=Bearer(), docs_url=None)
api.add_router("", assignments.router)
api.add_router("", competitions.router)
api.add_router("", gradebook.router)


def _refuse(request: HttpRequest, error: Any) -> HttpResponse:
    match error:
        case AuthenticationError():
            error = Refused("Send a valid token in the header `Authorization: Bearer TOKEN`.", 401)
        case Http404():
            error = Refused("There is no such thing, or it is not open to you.", 404)
        case ValidationError():
            error = Refused(" ".join(f"`{each['loc'][-1]}`: {each['msg']}." for each in error.errors), 400)
    return refusal(request, error)


for _error in (Refused, AuthenticationError, Http404, ValidationError):
    api.add_exception_handler(_error, _refuse)
