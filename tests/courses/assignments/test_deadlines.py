from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

from hypothesis import given
from hypothesis import strategies as st

from courses.models import Assignment, Course
from courses.policy.deadlines import Allowances, start_of_day
from courses.policy.kinds import kind_of
from courses.spec.course import RULES, in_zone

zones = st.sampled_from(
    ["UTC", "America/New_York", "Asia/Kathmandu", "Australia/Lord_Howe", "Europe/London"]
).map(ZoneInfo)
moments = st.datetimes(datetime(2020, 1, 1), datetime(2040, 1, 1), timezones=st.just(UTC))  # noqa: DTZ001


def deadline(due, zone, given=Allowances(), **more):  # noqa: B008
    settings = {"slug": "a", "title": "A", "due": due, "exercises": ["e"], **more}
    due = in_zone(RULES.validate_python(settings).due, zone).astimezone(UTC)
    return kind_of(Assignment(course=Course(timezone=zone.key), due=due, settings=settings)).deadline(given)


@given(st.dates(date(2020, 1, 1), date(2040, 1, 1)), zones, st.integers(-3 * 86400, 3 * 86400), st.booleans())
def test_a_bare_date_is_open_for_exactly_that_day_and_those_before(day, zone, seconds, quoted):
    now = datetime(day.year, day.month, day.day, tzinfo=UTC) + timedelta(seconds=seconds)
    assert deadline(str(day) if quoted else day, zone).has_closed(now) == (now.astimezone(zone).date() > day)


@given(moments, st.integers(0, 59))
def test_a_due_time_covers_its_minute_and_no_more(moment, second):
    due = moment.replace(second=0, microsecond=0)
    found = deadline(f"{due:%Y-%m-%d %H:%M}", ZoneInfo("UTC"))
    assert not found.has_closed(due + timedelta(seconds=second + 0.999))
    assert found.has_closed(due + timedelta(seconds=60 + second))


@given(moments, moments)
def test_an_extension_never_takes_time_away(due, extended_to):
    assert deadline(due, ZoneInfo("UTC"), Allowances(extended_to)).due == max(due, extended_to)


@given(moments, zones)
def test_a_day_starts_at_the_first_moment_of_its_local_date(now, zone):
    start = start_of_day(now, zone).astimezone(UTC)
    today = now.astimezone(zone).date()
    assert start.astimezone(zone).date() == today > (start - timedelta(seconds=1)).astimezone(zone).date()


def test_a_day_across_a_clock_change_is_one_late_day():
    zone = ZoneInfo("America/New_York")
    sent = datetime(2026, 11, 1, 19, 30, tzinfo=zone).astimezone(UTC)
    found = deadline("2026-10-31 20:00", zone, Allowances(late_days=3))
    assert sent - found.due == timedelta(hours=24.5)
    assert found.late_penalty(sent) == (1, 1)


@given(st.dates(date(2020, 1, 1), date(2040, 1, 1)), zones, st.integers(-86400, 9 * 86400), st.integers(0, 3))
def test_late_days_come_first_and_then_the_penalties(day, zone, seconds, budget):
    steps = [{"days": 1, "penalty": 0.25}, {"days": 3, "penalty": 0.5}]
    found = deadline(day, zone, Allowances(late_days=budget), late=steps)
    sent = found.due + timedelta(seconds=seconds)
    late = max(0, (sent.astimezone(zone).date() - day).days)
    kept = ([1] * (budget + 1) + [0.75, 0.5, 0.5] + [0] * 9)[late]
    assert found.late_penalty(sent) == (min(late, budget) if kept else 0, kept)
    assert found.has_closed(sent) == (not kept)
