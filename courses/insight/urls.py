from django.urls import URLPattern, URLResolver, include, path

from courses.insight import similarity_views, student_views, views

on_exercise = [
    path("", views.exercise, name="insight-exercise"),
    path("similarity/", similarity_views.matches, name="insight-similarity"),
    path("similarity/compare/", similarity_views.compare, name="insight-compare"),
    path("similarity/<int:first>/<int:second>/", similarity_views.pair, name="insight-pair"),
]

in_insight: list[URLPattern | URLResolver] = [
    path("", views.overview, name="insight"),
    path("assignments/<slug:assignment>/", views.watch, name="insight-watch"),
    path("assignments/<slug:assignment>/exercises/", views.questions, name="insight-questions"),
    path("assignments/<slug:assignment>/exercises/<slug:exercise>/", include(on_exercise)),
    path("students/<int:member>/", student_views.student, name="insight-student"),
    path("students/<int:member>/exams/<slug:assignment>/", student_views.paper, name="insight-paper"),
    path("students/<int:member>/work/<int:work>/", student_views.work, name="insight-work"),
]

urlpatterns = [path("courses/<slug:course>/insight/", include(in_insight))]
