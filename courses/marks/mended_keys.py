"""Marking practice again once its question has been mended. It earns nothing, so nobody has to approve."""

from django.db import transaction

from courses.marks.attempt_fields import attempt_fields
from courses.marks.locks import locked
from courses.marks.summary import update_summary
from courses.models import Attempt, Work
from exercises.kinds import Entry
from exercises.kinds.questions import QUESTION_KINDS
from exercises.models import Variant
from exercises.rebuilding import Changed, rebuilt
from exercises.submissions import replace_result


def is_outdated_practice(work: Work) -> bool:
    return work.item_id is None and bool(work.variant and work.variant.version_id != work.exercise.version_id)


def with_mended_key(work: Work) -> Work | None:
    """Return the round of practice on its question's present version, with its answers marked again.

    Return None if the answers do not fit that version, or if only a worker could generate it.
    """
    version = work.exercise.version_id
    if work.variant is None or work.exercise.definition.has_generator:
        return None
    try:
        question = rebuilt(work.variant, version, None, reworded=True)
    except Changed:
        return None
    with transaction.atomic():
        if not is_outdated_practice(work := locked(work)):
            return work
        assert work.variant is not None
        work.variant = variant = Variant.objects.create(
            version_id=version, seed=work.variant.seed, taken=True, content=question.model_dump_json()
        )
        work.save(update_fields=["variant"])
        for attempt in work.attempts.select_related("submission"):
            submission = attempt.submission
            result = QUESTION_KINDS[question.kind].mark_leniently(question, Entry(submission.fields))
            submission.version_id, submission.variant = version, variant
            replace_result(submission, result, seed=str(variant.seed))
            Attempt.objects.filter(pk=attempt.pk).update(**attempt_fields(result))
        update_summary(work)
    return work
