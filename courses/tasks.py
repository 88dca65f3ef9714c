"""All that a worker does: its tasks, its periodic work, and what follows from a result.

The tasks' names are stored in waiting jobs, so renaming one takes a migration.
"""

from courses.assignments import results, variant_pool
from courses.authoring import jobs as editor
from courses.competitions import baselines, rescoring, scoring
from courses.exams import sittings
from courses.gradebook import regrades, reruns
from courses.insight import cheat_checks, similar_code
from courses.lti import jobs as lti
from courses.lti import launches
from courses.marks import flags, releases
from courses.wizard import jobs as wizard
from exercises import queue, storage, submissions, variants
from exercises.models import Job, Submission
from exercises.queue import Periodic, Task

RESULT_HANDLERS: dict[str, results.ResultHandler] = {
    "attempt__team_entry": scoring.handle_result,
    "attempt": results.handle_result,
}
_GRADE = results.grading_task(RESULT_HANDLERS)


def _end_unknown(job: Job) -> None:
    """End whatever waits for a job whose task this release does not have."""
    if job.subject.isdecimal():
        if Submission.objects.filter(pk=job.subject, owner=job.owner, verdict="").exists():
            _GRADE.give_up(job)
        editor.give_up_if_orphaned(job)


TASKS: dict[str, Task] = {
    "grade": _GRADE,
    "rerun": reruns.rerun_task(_GRADE),
    "regrade-class": Task(regrades.advance_class, regrades.give_up_class),
    "regrade": Task(regrades.advance, regrades.give_up, lock=regrades.lock_student),
    "stock": Task(variants.make_batch, variants.note_fault),
    "editor": Task(editor.run, editor.give_up),
    "baselines": Task(baselines.score_baselines, lock=baselines.lock),
    "rescore": Task(scoring.replay, scoring.give_up_replay, lock=scoring.lock_team),
    rescoring.TASK: Task(rescoring.score_next),
    flags.COMPARE: Task(cheat_checks.compare, cheat_checks.give_up, lock=baselines.lock),
    flags.RETRAIN: Task(cheat_checks.retrain),
    similar_code.TASK: Task(similar_code.compare, similar_code.give_up),
    storage.TASK: Task(storage.run),
    **wizard.TASKS,
    **lti.TASKS,
    queue.UNKNOWN: Task(lambda job, sandbox: queue.nothing, _end_unknown),
}

PERIODIC: list[Periodic] = [
    Periodic(sittings.hand_in_expired, seconds=1),
    # Deadlines fall on whole minutes.
    Periodic(releases.store_all_releases, seconds=60),
    Periodic(flags.look_at_new_finals, seconds=60),
    Periodic(variant_pool.fill_all_pools, seconds=20),
    Periodic(submissions.delete_old_runs, seconds=1),
    Periodic(lti.queue_due_jobs, seconds=2),
    Periodic(launches.delete_old_launches, seconds=60),
    Periodic(storage.queue_freeing, seconds=3600, at_start=False),
]
