from django.urls import path

from courses.web.operations import views

urlpatterns = [
    path("site/operations/", views.operations, name="operations"),
    path("site/operations/rerun/", views.rerun_all, name="operations-rerun-all"),
    path("site/operations/rerun/<int:submission>/", views.rerun_one, name="operations-rerun"),
    path("site/operations/generators/<int:exercise>/", views.retry_generator, name="operations-generator"),
]
