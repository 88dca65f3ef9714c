from django.urls import path

from courses.people import views

urlpatterns = [
    path("join/", views.join, name="join"),
    path("account/", views.account, name="account"),
    path("courses/<slug:course>/people/", views.people, name="people"),
    path("courses/<slug:course>/people/<int:member>/role/", views.set_role, name="set-role"),
]
