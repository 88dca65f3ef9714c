from django import template

from courses.models import Assignment, User
from exercises.model_report import PERCENTAGES

register = template.Library()


@register.filter
def score(value: float, metric: str) -> str:
    """One digit finer than a result's report, as boards are close."""
    if metric in PERCENTAGES:
        return f"{value:.2%}"
    if abs(value) >= 100:
        return f"{value:,.2f}"
    return f"{value:.4f}" if abs(value) >= 0.01 else f"{value:.6g}"


@register.simple_tag
def entered_as_guest(user: User) -> list[Assignment]:
    competitions = Assignment.objects.filter(kind="competition", retired=False, settings__open_sign_up=True)
    works = {"items__works__member__user": user, "items__works__member__dropped": True}
    return list(competitions.filter(**works).select_related("course").distinct())
