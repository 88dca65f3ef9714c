from django.urls import include, path

from courses.web.gradebook import extra_time, flags, regrading, students, views

for_staff = [
    path("", views.gradebook, name="gradebook"),
    path("export/", views.export_page, name="gradebook-export"),
    path("export.csv", views.download, name="gradebook-download"),
    path("record/", views.record, name="gradebook-record"),
    path("students/<int:member>/", students.student, name="gradebook-student"),
    path("students/<int:member>/<slug:assignment>/", students.mark, name="gradebook-mark"),
    path("time/", extra_time.time, name="gradebook-time"),
    path("time/<slug:assignment>/", extra_time.extensions, name="gradebook-extensions"),
    path("time/<slug:assignment>/withdraw/<int:member>/", extra_time.withdraw, name="gradebook-withdraw"),
    path("flags/", flags.overview, name="gradebook-flags"),
    path("flags/<int:flag>/", flags.dismiss, name="gradebook-dismiss-flag"),
    path("flags/zero/<int:work>/", flags.zero, name="gradebook-zero"),
    path("regrades/", regrading.overview, name="gradebook-regrades"),
    path("regrades/preview/", regrading.preview, name="gradebook-preview"),
    path("regrades/<int:regrade>/", regrading.regrade, name="gradebook-regrade"),
    path("regrades/<int:regrade>/discard/", regrading.discard, name="gradebook-discard"),
    path("regrades/rerun/<int:attempt>/", regrading.rerun, name="gradebook-rerun"),
]

urlpatterns = [
    path("courses/<slug:course>/gradebook/", include(for_staff)),
    path("courses/<slug:course>/marks/", students.marks, name="marks"),
    path("courses/<slug:course>/marks/<slug:assignment>/", students.own_mark, name="mark"),
]
