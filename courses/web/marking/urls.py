from django.urls import URLPattern, URLResolver, include, path

from courses.web.marking import answers, feedback, overview, questions, rubrics

# A notebook's question is named in the query, as its name can be any text.
on_question = [
    path("", questions.question, name="marking-question"),
    path("next/", questions.begin, name="marking-next"),
    path("gather/", questions.gather, name="marking-gather"),
    path("blanks/", questions.blanks, name="marking-blanks"),
    path("rubric/", rubrics.rubric, name="marking-rubric"),
]

for_staff: list[URLPattern | URLResolver] = [
    path("", overview.overview, name="gradebook-marking"),
    path("requests/", overview.regrade_requests, name="marking-requests"),
    path("assignments/<slug:assignment>/", overview.assignment, name="marking-assignment"),
    path("assignments/<slug:assignment>/share/", overview.share, name="marking-share"),
    path("assignments/<slug:assignment>/release/", overview.release, name="marking-release"),
    path("items/<int:item>/", include(on_question)),
    path("answers/<int:answer>/", answers.answer, name="marking-answer"),
    path(
        "students/<int:member>/<slug:assignment>/<slug:exercise>/", feedback.student, name="marking-student"
    ),
]

urlpatterns = [
    path("courses/<slug:course>/gradebook/marking/", include(for_staff)),
    path("courses/<slug:course>/marks/<slug:assignment>/<slug:exercise>/", feedback.own, name="feedback"),
]
