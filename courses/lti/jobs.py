"""The jobs that call a platform. They have places of their own, so one that hangs takes no grading slot."""

from collections.abc import Callable
from dataclasses import dataclass

from django.utils import timezone

from courses.lti import marks, rosters
from courses.models.lti import CourseLink
from exercises import queue
from exercises.models import Job
from exercises.queue import Commit, Task
from grader.sandbox import Sandbox


@dataclass(frozen=True)
class LinkJob:
    """Work on one link. `name` begins the link's fields that say when it is due and what went wrong."""

    name: str
    work: Callable[[CourseLink], Commit]

    @property
    def task(self) -> str:
        return f"lti-{self.name}"

    def queue(self, link: CourseLink) -> None:
        # A platform gets one call at a time, and its courses take turns.
        queue.enqueue(self.task, link.pk, f"platform:{link.platform_id}", Job.Priority.OUTBOUND)

    def is_queued(self, link: CourseLink) -> bool:
        return Job.objects.filter(task=self.task, subject=str(link.pk)).exists()

    def run(self, job: Job, _: Sandbox) -> Commit:
        link = CourseLink.objects.select_related("course", "platform").filter(pk=job.subject).first()
        return self.work(link) if link else queue.nothing

    def give_up(self, job: Job) -> None:
        CourseLink.objects.filter(pk=job.subject).update(
            **{
                f"{self.name}_problem": "This site had a fault of its own, which is in its log.",
                f"{self.name}_due_at": timezone.now() + rosters.RETRY_AFTER,
            }
        )


ROSTER = LinkJob("roster", rosters.follow_roster)
MARKS = LinkJob("marks", marks.send_marks)
TASKS = {each.task: Task(each.run, each.give_up) for each in (ROSTER, MARKS)}


def queue_due_jobs() -> None:
    links, now = CourseLink.objects.only("platform"), timezone.now()
    for job, due in (
        (ROSTER, links.filter(roster_due_at__lte=now).exclude(members_url="")),
        (MARKS, links.filter(marks_due_at__lte=now)),
    ):
        for link in due:
            if not job.is_queued(link):
                job.queue(link)
