from django.urls import include, path

from courses.web.lti import course, launch, picker, platforms

# An LMS stores these addresses, so they cannot change.
for_lms = [
    path("login/", launch.login, name="lti-login"),
    path("launch/", launch.launch, name="lti-launch"),
    path("keys/", platforms.keys, name="lti-keys"),
    path("canvas.json", platforms.canvas, name="lti-canvas"),
    path("register/<slug:key>/", platforms.register, name="lti-register"),
    path("launches/<slug:key>/", launch.enter, name="lti-enter"),
    path("launches/<slug:key>/pick/", picker.pick, name="lti-pick"),
]

in_site = [
    path("", platforms.platforms, name="lms-platforms"),
    path("invite/", platforms.invite, name="lms-invite"),
    path("<int:platform>/", platforms.platform, name="lms-platform"),
    path("<int:platform>/accept/", platforms.accept_deployment, name="lms-accept"),
    path("<int:platform>/remove/", platforms.remove, name="lms-remove"),
]

in_course = [
    path("", course.overview, name="lms"),
    path("send/", course.send, name="lms-send"),
    path("roster/", course.read_roster, name="lms-roster"),
    path("roster/review/", course.review_roster, name="lms-review"),
    path("unlink/", course.unlink, name="lms-unlink"),
]

urlpatterns = [
    path("lti/", include(for_lms)),
    path("site/lms/", include(in_site)),
    path("courses/<slug:course>/gradebook/lms/", include(in_course)),
]
