from django.urls import include, path

from courses.web.wizard import views

steps = [
    path("", views.step, name="wizard-step"),
    path("columns/", views.columns, name="wizard-columns"),
    path("task/", views.task, name="wizard-task"),
    path("goals/", views.goals, name="wizard-goals"),
    path("drop/", views.drop, name="wizard-drop"),
    path("discard/", views.discard, name="wizard-discard"),
]

urlpatterns = [
    path("courses/<slug:course>/edit/wizard/", views.upload, name="wizard"),
    path("courses/<slug:course>/edit/wizard/<int:pk>/", include(steps)),
]
