from django.urls import include, path

from courses.web.competitions import host, views

in_competition = [
    path("team/", views.team, name="competition-team"),
    path("finals/", views.pick, name="competition-pick"),
    path("host/", host.host, name="competition-host"),
    path("host/act/", host.act, name="competition-act"),
    path("host/export/<str:name>", host.export, name="competition-export"),
]

urlpatterns = [
    path("courses/<slug:course>/assignments/<slug:assignment>/", include(in_competition)),
    path("competitions/<slug:course>/<slug:assignment>/", views.public_page, name="competition-public"),
    path("competitions/<slug:course>/<slug:assignment>/enter/", views.sign_up, name="competition-sign-up"),
]
