from django.urls import include, path

from courses.gradebook import marking_views, regrade_views, student_views, time_views, views

for_staff = [
    path("", views.gradebook, name="gradebook"),
    path("export/", views.export_page, name="gradebook-export"),
    path("export.csv", views.download, name="gradebook-download"),
    path("record/", views.record, name="gradebook-record"),
    path("students/<int:member>/", student_views.student, name="gradebook-student"),
    path("students/<int:member>/<slug:assignment>/", student_views.mark, name="gradebook-mark"),
    path("time/", time_views.time, name="gradebook-time"),
    path("time/<slug:assignment>/", time_views.extensions, name="gradebook-extensions"),
    path("time/<slug:assignment>/withdraw/<int:member>/", time_views.withdraw, name="gradebook-withdraw"),
    path("marking/", marking_views.overview, name="gradebook-marking"),
    path("marking/items/<int:item>/", marking_views.begin, name="gradebook-begin-marking"),
    path("marking/<int:attempt>/", marking_views.essay, name="gradebook-essay"),
    path("regrades/", regrade_views.overview, name="gradebook-regrades"),
    path("regrades/preview/", regrade_views.preview, name="gradebook-preview"),
    path("regrades/<int:regrade>/", regrade_views.regrade, name="gradebook-regrade"),
    path("regrades/<int:regrade>/discard/", regrade_views.discard, name="gradebook-discard"),
    path("regrades/rerun/<int:attempt>/", regrade_views.rerun, name="gradebook-rerun"),
]

urlpatterns = [
    path("courses/<slug:course>/gradebook/", include(for_staff)),
    path("courses/<slug:course>/marks/", student_views.marks, name="marks"),
    path("courses/<slug:course>/marks/<slug:assignment>/", student_views.own_mark, name="mark"),
]
