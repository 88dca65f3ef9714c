"""Browsing the library of generators, and making an exercise of one."""

from itertools import groupby

from django.http import Http404, HttpResponse
from django.shortcuts import redirect

from courses.authoring.library import kind_of, parameters_schema
from courses.authoring.structure import add_exercise
from courses.authoring.yaml_edits import written
from courses.web.authoring.contents import title_in
from courses.web.authoring.editor import Editor
from courses.web.authoring.forms import Form
from courses.web.authoring.labels import kind_name
from courses.web.authoring.previews import question_card
from courses.web.http import Request
from exercises.catalogue import Generator, catalogue
from exercises.definitions import Definition, Header


def library(request: Request, course: str) -> HttpResponse:
    modules = groupby(catalogue().values(), lambda generator: generator.name.partition(".")[0])
    groups = [
        (name.replace("_", " "), [(each, kind_name(kind_of(each))) for each in found])
        for name, found in modules
    ]
    return Editor(request, course).page("library", {"groups": groups})


def generator(request: Request, course: str, name: str) -> HttpResponse:
    editor, (found, form) = Editor(request, course), _chosen(name)
    parameters = form.read({}, request.GET)
    if request.method == "POST":
        title = title_in(request)
        values = {"kind": kind_of(found), "title": title, "generator": name}
        text = written(values | ({"parameters": parameters} if parameters else {}))
        return redirect("edit-exercise", course, add_exercise(editor.member, title, {"exercise.yaml": text}))
    return editor.page("generator", {"generator": found, "form": form.draw(parameters)})


def card(request: Request, course: str, name: str) -> HttpResponse:
    editor, (found, form) = Editor(request, course), _chosen(name)
    body = {"generator": name, "parameters": form.read({}, request.GET)}
    definition = Definition(slug="generated", header=Header(kind=kind_of(found), title=name), body=body)
    return question_card(editor, definition, request.path)


def _chosen(name: str) -> tuple[Generator, Form]:
    if not (schema := parameters_schema(name)) or not kind_of(catalogue()[name]):
        raise Http404
    return catalogue()[name], Form(schema)
