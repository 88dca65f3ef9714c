"""Copying a group's work for someone who leaves, and pooling two works when someone joins."""

from typing import Any

from django.db.models import F, QuerySet

from courses.marks.summary import update_summary
from courses.models import Attempt, Member, Work
from courses.models.marking import Answer, RegradeRequest
from courses.models.rows import duplicate
from exercises.models import Submission


def counted(work: Work) -> QuerySet[Attempt]:
    return work.attempts.filter(counts=True, spent=True).order_by("pk")


def originals(work: Work) -> dict[int, int]:
    """Return the ids of the work's spent attempts, each under the id of what was first sent."""
    return {original or pk: pk for pk, original in counted(work).values_list("pk", "copy_of")}


def copy_work(work: Work, member: Member) -> None:
    """Make the member's copy of a group's summary into a work of their own, with all that was handed in."""
    own = Work.objects.get(member=member, item=work.item_id)
    new: dict[Any, int] = {}
    for attempt in counted(work).select_related("submission").iterator(chunk_size=5):
        submission = duplicate(attempt.submission)
        duplicate(attempt, submission_id=submission.pk, work_id=own.pk, copy_of=attempt.copy_of or attempt.pk)
        for rendition in attempt.submission.renditions.all():
            duplicate(rendition, submission_id=submission.pk)
        new[attempt.pk] = submission.pk
    _copy_hand_marks(work, own, new)
    own.group, own.is_copy, own.variant_id, own.draft = None, False, work.variant_id, work.draft
    own.pick_id, own.frozen, own.final_id = map(new.get, (work.pick_id, work.frozen, work.final_id))
    own.save()


def pool(kept: Work, other: Work) -> None:
    """Move everything that was sent for `other` to `kept`. What both have from one group counts once."""
    ours, theirs = originals(kept), originals(other)
    twins = {theirs[key]: ours[key] for key in theirs.keys() & ours.keys()}
    if ours and theirs.keys() - ours.keys():
        # It was picked without knowing of the other side's attempts, which may be better.
        kept.pick = None
    kept.zeroed |= other.zeroed
    kept.has_answers |= other.has_answers
    kept.save(update_fields=["pick", "zeroed", "has_answers"])
    _pool_hand_marks(kept, other, twins)
    Submission.objects.filter(pk__in=list(twins)).only("pk").delete()
    other.attempts.update(work=kept)
    Work.objects.filter(pk=other.pk).update(is_copy=True, variant=None, pick=None, frozen=None, draft={})
    update_summary(kept)


def _copy_hand_marks(work: Work, own: Work, attempts: dict[int, int]) -> None:
    own.has_answers = work.has_answers
    for answer in work.answers.filter(attempt__in=list(attempts)):
        first = attempts[answer.attempt_id]
        copy = duplicate(
            answer, work_id=own.pk, attempt_id=first, last_sent=attempts.get(answer.last_sent, first)
        )
        if request := getattr(answer, "request", None):
            duplicate(request, answer_id=copy.pk)


def _pool_hand_marks(kept: Work, other: Work, twins: dict[int, int]) -> None:
    """Move the answers to `kept`. One that both have keeps the better mark."""
    ours = {(each.question, each.digest): each for each in kept.answers.all()}
    for answer in other.answers.all():
        first, last = (twins.get(key, key) for key in (answer.attempt_id, answer.last_sent))
        if same := ours.get((answer.question, answer.digest)):
            first, last = min(first, same.attempt_id), max(last, same.last_sent)
            worse, answer = sorted((answer, same), key=lambda each: -1 if each.share is None else each.share)
            _pool_requests(answer, worse)
            worse.delete()
        answer.work_id, answer.attempt_id, answer.last_sent = kept.pk, first, last
        answer.save()


def _pool_requests(kept: Answer, other: Answer) -> None:
    """Make the two answers' requests one, with the words of both. It is open if either was."""
    requests = RegradeRequest.objects.filter(answer__in=(kept, other))
    if both := list(requests.order_by(F("replied_at").desc(nulls_first=True), "pk")):
        text, reply = (
            "\n\n".join(dict.fromkeys(filter(None, (getattr(each, name) for each in both))))
            for name in ("text", "reply")
        )
        requests.exclude(pk=both[0].pk).delete()
        requests.update(answer=kept, text=text, reply=reply)
