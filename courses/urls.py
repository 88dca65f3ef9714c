from django.urls import URLPattern, URLResolver, include, path

from courses import home
from courses.assignments import code_views, drafts, question_views
from courses.assignments import views as assignments
from courses.exams import views as exams
from courses.lessons import views as lessons
from courses.practice import views as practice

in_assignment = [
    path("", assignments.assignment, name="assignment"),
    path("exercises/<slug:exercise>/", assignments.item, name="item"),
    path("exercises/<slug:exercise>/files/<str:name>", assignments.download, name="download"),
    path("start/", exams.start, name="exam-start"),
    path("clock/", exams.clock, name="exam-clock"),
    path("hand-in/", exams.hand_in, name="exam-hand-in"),
    path("release/", exams.release, name="exam-release"),
]

in_course: list[URLPattern | URLResolver] = [
    path("", home.course, name="course"),
    path("assignments/<slug:assignment>/", include(in_assignment)),
    path("lessons/<slug:lesson>/", lessons.lesson, name="lesson"),
    path("lessons/<slug:lesson>/finish/", lessons.finish, name="lesson-finish"),
    path("images/<path:path>", lessons.image, name="image"),
    path("snippets/", lessons.run_snippet, name="snippet"),
    path("search/", lessons.search, name="search"),
    path("practice/", practice.overview, name="practice"),
    path("practice/next/", practice.next_round, name="practice-next"),
]

on_work = [
    path("", practice.round_page, name="round"),
    path("again/", practice.again, name="again"),
    path("card/", question_views.card, name="card"),
    path("answer/", question_views.answer, name="answer"),
    path("reveal/", question_views.reveal, name="reveal"),
    path("send/", code_views.send, name="send"),
    path("history/", code_views.history, name="history"),
    path("pick/<int:submission>/", code_views.pick, name="pick"),
    path("open/", code_views.open_holdout, name="open-holdout"),
]

urlpatterns = [
    path("", home.home, name="home"),
    path("courses/<slug:course>/", include(in_course)),
    path("work/<int:work>/", include(on_work)),
    path("drafts/", drafts.sync, name="drafts"),
    path("runs/<int:submission>/", code_views.free_try, name="run"),
    path("submissions/<int:submission>/", code_views.submission, name="submission"),
    path("submissions/<int:submission>/file", code_views.submitted_file, name="submitted-file"),
    *(
        path("", include(f"courses.{feature}.urls"))
        for feature in ("people", "competitions", "gradebook", "insight", "authoring", "wizard")
    ),
]
