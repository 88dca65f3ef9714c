from django.urls import URLPattern, URLResolver, include, path

from courses.web import (
    downloads,
    drafts,
    exam_code,
    exam_room,
    exams,
    groups,
    home,
    late_answers,
    lessons,
    practice,
)
from courses.web.answers import views as answers
from courses.web.assignments import code, questions
from courses.web.assignments import views as assignments
from courses.web.gradebook import outside_marks
from exercises.starters import CLIENT

in_assignment = [
    path("", assignments.assignment, name="assignment"),
    path("exercises/<slug:exercise>/", assignments.item, name="item"),
    path("exercises/<slug:exercise>/files/<path:name>", assignments.download, name="download"),
    path("exercises/<slug:exercise>/starter.<slug:suffix>", assignments.starter, name="starter"),
    path("group/", groups.own_group, name="group"),
    path("groups/", groups.groups, name="groups"),
    path("groups/sheet/", groups.sheet, name="groups-sheet"),
    path("groups/<int:member>/", groups.place, name="group-place"),
    path("marks/", outside_marks.sheet, name="outside-marks"),
    path("start/", exams.start, name="exam-start"),
    path("clock/", exams.clock, name="exam-clock"),
    path("hand-in/", exams.hand_in, name="exam-hand-in"),
    path("try-again/", exams.try_again, name="exam-try-again"),
    path("release/", exams.release, name="exam-release"),
    path("room/", exam_room.exemptions, name="exam-room"),
    path("late-answers/", late_answers.review, name="exam-late-answers"),
]

in_course: list[URLPattern | URLResolver] = [
    path("", home.course, name="course"),
    path("assignments/<slug:assignment>/", include(in_assignment)),
    path("lessons/<slug:lesson>/", lessons.lesson, name="lesson"),
    path("lessons/<slug:lesson>/finish/", lessons.finish, name="lesson-finish"),
    path("images/<path:path>", lessons.image, name="image"),
    path("files/<path:path>", lessons.linked_file, name="linked-file"),
    path("snippets/", lessons.run_snippet, name="snippet"),
    path("search/", lessons.search, name="search"),
    path("practice/", practice.overview, name="practice"),
    path("practice/next/", practice.next_round, name="practice-next"),
]

on_work = [
    path("", practice.round_page, name="round"),
    path("again/", practice.again, name="again"),
    path("card/", questions.card, name="card"),
    path("answer/", questions.answer, name="answer"),
    path("reveal/", questions.reveal, name="reveal"),
    path("files/<path:name>", assignments.question_file, name="question-file"),
    path("files.zip", assignments.question_file, name="question-files"),
    path("run/", exam_code.run, name="exam-run"),
    path("send/", code.send, name="send"),
    path("history/", code.history, name="history"),
    path("pick/<int:submission>/", code.pick, name="pick"),
    path("open/", code.open_holdout, name="open-holdout"),
]

urlpatterns = [
    path("", home.home, name="home"),
    path("courses/<slug:course>/", include(in_course)),
    path("work/<int:work>/", include(on_work)),
    path(CLIENT, downloads.client, name="client"),
    path("drafts/", drafts.sync, name="drafts"),
    path("runs/<int:submission>/", code.free_try, name="run"),
    path("runs/<int:submission>/cancel/", code.cancel_try, name="cancel-run"),
    path("submissions/<int:submission>/", code.submission, name="submission"),
    path("submissions/<int:submission>/cancel/", code.cancel, name="cancel"),
    path("submissions/<int:submission>/file", code.submitted_file, name="submitted-file"),
    path("submissions/<int:submission>/pictures/<str:name>", answers.picture, name="answer-picture"),
    path("essay-preview/", answers.essay_preview, name="essay-preview"),
    *(
        path("", include(f"courses.web.{feature}.urls"))
        for feature in ("people", "competitions", "gradebook", "marking", "insight", "authoring", "wizard")
    ),
]
