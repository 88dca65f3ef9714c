"""Row locks."""

from courses.models import Work


def locked(work: Work) -> Work:
    """The work as it stands now, with everyone else kept out until the transaction ends."""
    fresh = Work.objects.select_for_update().get(pk=work.pk)
    # Carried over so that they are not fetched again.
    for name in ("member", "exercise", "item", "variant"):
        field = Work._meta.get_field(name)
        if field.is_cached(work) and getattr(fresh, f"{name}_id") == getattr(work, f"{name}_id"):  # type: ignore[union-attr]
            setattr(fresh, name, getattr(work, name))
    return fresh
