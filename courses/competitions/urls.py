from django.urls import include, path

from courses.competitions import hosting, views

in_competition = [
    path("team/", views.team, name="competition-team"),
    path("finals/", views.pick, name="competition-pick"),
    path("host/", hosting.host, name="competition-host"),
    path("host/act/", hosting.act, name="competition-act"),
    path("host/export/<str:name>", hosting.export, name="competition-export"),
]

urlpatterns = [
    path("courses/<slug:course>/assignments/<slug:assignment>/", include(in_competition)),
    path("competitions/<slug:course>/<slug:assignment>/", views.public_page, name="competition-public"),
    path("competitions/<slug:course>/<slug:assignment>/enter/", views.sign_up, name="competition-sign-up"),
]
