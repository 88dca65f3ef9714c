from django.urls import include, path

from foldwise.api import api
from foldwise.api_docs import api_docs
from foldwise.health import health

urlpatterns = [
    path("api/docs", api_docs, name="api-docs"),
    path("api/", api.urls),
    path("health", health, name="health"),
    path("", include("courses.web.operations.urls")),
    path("", include("courses.web.lti.urls")),
    path("", include("courses.web.urls")),
    path("accounts/", include("allauth.urls")),
]
