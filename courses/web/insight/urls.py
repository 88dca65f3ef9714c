from django.urls import URLPattern, URLResolver, include, path

from courses.web.insight import similarity, students, views

on_exercise = [
    path("", views.exercise, name="insight-exercise"),
    path("similarity/", similarity.matches, name="insight-similarity"),
    path("similarity/compare/", similarity.compare, name="insight-compare"),
    path("similarity/<int:first>/<int:second>/", similarity.pair, name="insight-pair"),
]

in_insight: list[URLPattern | URLResolver] = [
    path("", views.overview, name="insight"),
    path("assignments/<slug:assignment>/", views.watch, name="insight-watch"),
    path("assignments/<slug:assignment>/exercises/", views.questions, name="insight-questions"),
    path("assignments/<slug:assignment>/exercises/<slug:exercise>/", include(on_exercise)),
    path("students/<int:member>/", students.student, name="insight-student"),
    path("students/<int:member>/exams/<slug:assignment>/", students.paper, name="insight-paper"),
    path("students/<int:member>/work/<int:work>/", students.work, name="insight-work"),
]

urlpatterns = [path("courses/<slug:course>/insight/", include(in_insight))]
