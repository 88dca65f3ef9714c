from django.urls import include, path

from courses.authoring import views

editing = [
    path("", views.overview, name="edit"),
    path("exercises/<slug:slug>/", views.overview, name="edit-exercise"),
]

urlpatterns = [
    path("courses/<slug:course>/edit/", include(editing)),
]
