from datetime import datetime

from django import template

from exercises.model_report import PERCENTAGES

register = template.Library()


@register.filter
def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"


@register.filter
def tick(value: float, metric: str) -> str:
    """Format a round value on a metric's axis."""
    return f"{100 * value:.4g}%" if metric in PERCENTAGES else f"{value:.4g}"


@register.filter
def apart(moment: datetime, now: datetime) -> str:
    """Format the time between two moments in its largest units."""
    minutes, seconds = divmod(int(abs(moment - now).total_seconds()), 60)
    hours, minutes = divmod(minutes, 60)
    if hours >= 48:
        return f"{hours // 24} days"
    return f"{hours} h {minutes} min" if hours else f"{minutes} min" if minutes else f"{seconds} s"
