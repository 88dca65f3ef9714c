"""The draft's history, and publishing it."""

import re

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from courses.authoring import history, jobs, unpublished
from courses.authoring.contents import Changes
from courses.marks.previews import Preview
from courses.models.gradebook import Regrade
from courses.web.authoring.editor import Editor
from courses.web.confirmation import CONFIRMED
from courses.web.http import Request, number_in
from exercises import queue
from exercises.faults import Fault

# With more changed files than this, a page lists the rest and links to their differences.
DIFFS_ON_A_PAGE = 25
MAX_REASON = 2000


def edits(request: Request, course: str) -> HttpResponse:
    editor = Editor(request, course)
    found = editor.member.course.edits.select_related("author").order_by("-pk")
    if path := request.GET.get("file", "").replace("\0", ""):
        found = found.filter(changes__has_key=path)
    return editor.page(
        "history", {"page": Paginator(found, 50).get_page(request.GET.get("page")), "path": path}
    )


def edit(request: Request, course: str, number: int) -> HttpResponse:
    editor = Editor(request, course)
    every = editor.member.course.edits
    found = get_object_or_404(every, pk=number)
    if request.method == "POST":
        if "restore" in request.POST:
            made = history.restore(editor.member, found, number_in(request.POST["restore"]))
        else:
            made = history.undo(editor.member, found)
        messages.success(
            request, f"{made.message}: saved in the draft." if made else "The draft is already so."
        )
        return redirect("edit-history", course)
    changes = found.changes
    if (path := request.GET.get("file")) in changes:
        changes = {path: changes[path]}
    context = {"edit": found, "newest": every.latest("pk").pk, **_shown(editor, changes, DIFFS_ON_A_PAGE)}
    return editor.page("edit", context)


def publish(request: Request, course: str) -> HttpResponse:
    editor = Editor(request, course)
    if "discard" in request.POST:
        unpublished.discard(editor.member, request.POST["discard"])
        return redirect(request.path)
    if request.method == "POST":
        return redirect(
            "edit-publication",
            course,
            unpublished.queue_publication(editor.member, request.POST.getlist("unit")).pk,
        )
    rows, room = [], DIFFS_ON_A_PAGE if editor.draft.base_id else 0
    for unit in unpublished.unpublished(editor.member, editor.draft):
        is_own = all(each.author_id == request.user.pk for each in unit.edits)
        row = {
            "unit": unit,
            "authors": history.authors(unit.edits),
            "ticked": is_own or editor.member.is_instructor,
        }
        rows.append(row | _shown(editor, unit.changes, room))
        room = max(0, room - len(unit.changes))
    return editor.page("publish", {"rows": rows})


def publication(request: Request, course: str, number: int) -> HttpResponse:
    editor = Editor(request, course)
    editor_job = get_object_or_404(editor.member.editor_jobs, pk=number)
    if editor_job.arguments["task"] != "publish":
        raise Http404
    preview = (shown := editor_job.outcome.get("preview")) and Preview(**shown)
    if request.method == "POST":
        if preview:
            reason = request.POST.get("reason", "").replace("\0", "").strip()[:MAX_REASON]
            jobs.send_again(editor_job, confirmed=request.POST.get(CONFIRMED), reason=reason)
        return redirect(request.path)
    context = {
        name: editor.findings(Fault(**fault) for fault in editor_job.outcome.get(name, []))
        for name in ("errors", "warnings")
    }
    steps = re.search(r"\((\d+) of (\d+)\)$", editor_job.progress)
    waiting = {"attended": queue.live_workers().exists(), "steps": steps and steps.groups()}
    offered = Regrade.objects.filter(item__in=list(editor.state.outline.items), applied_at=None).count()
    public = [
        (each.title, request.build_absolute_uri(reverse("competition-public", args=[course, slug])))
        for slug, each in editor.state.outline.assignments.items()
        if getattr(each.rules, "public", False)
    ]
    sequel = {"preview": preview, "offered": offered, "public": public}
    return editor.page("publication", {"editor_job": editor_job, **sequel, **waiting, **context})


def _shown(editor: Editor, changes: Changes, room: int) -> dict[str, object]:
    paths = sorted(changes)
    return {
        "diffs": history.diffs({path: changes[path] for path in paths[:room]}, editor.guard),
        "rest": [(path, history.verb(*changes[path])) for path in paths[room:]],
    }
