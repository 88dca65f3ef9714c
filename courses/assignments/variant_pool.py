"""How many variants to have ready: an exam's before it opens, homework's before the rush."""

from collections import Counter

from django.db.models import Count
from django.utils import timezone

from courses.models import Course, Exercise, Work
from courses.policy.kinds import kind_of
from courses.policy.outline import Outline, outline_of
from exercises import variants
from exercises.models import Variant, Version
from exercises.queue import each_alone


def carry_stock_over(was: Outline, outline: Outline) -> None:
    """Keep the variants in stock for each exercise whose new version generates the same questions."""
    for slug, exercise in outline.exercises.items():
        old, new = was.exercises.get(slug, exercise).version_id, exercise.version_id
        if old != new and variants.generate_alike(old, new):
            is_shared = Exercise.objects.filter(version=old, retired=False).exists()
            variants.carry_over(old, new, copy=is_shared)


def fill_pool(course: Course) -> None:
    """Order the variants that the course lacks."""
    outline, now = outline_of(course), timezone.now()
    people = course.members.filter(dropped=False).count()
    started = dict(
        Work.objects.filter(item__in=list(outline.items)).values_list("item").annotate(Count("pk"))
    )
    # Enough for a lecture hall to open the same lesson, while the worker catches up.
    wanted = Counter({e.version_id: 1 + people // 20 for e in outline.exercises.values() if e.generated})
    for item in outline.items.values():
        if item.exercise.generated and not kind_of(item.assignment).deadline().has_closed(now):
            wanted[item.exercise.version_id] += max(0, people - started.get(item.pk, 0))
    ready = (
        Variant.objects.filter(version__in=list(wanted), taken=False)
        .values_list("version")
        .annotate(Count("pk"))
    )
    broken = set(Version.objects.filter(pk__in=list(wanted)).exclude(fault="").values_list("pk", flat=True))
    for version in wanted - Counter(dict(ready)):
        if version not in broken:
            variants.order(version, wanted[version])


def fill_all_pools() -> None:
    each_alone(fill_pool, Course.objects.filter(exercises__generated=True).distinct())
