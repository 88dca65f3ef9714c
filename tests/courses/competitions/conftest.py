import pytest

from tests.cast import Person
from tests.courses.competitions.example_competition import BOARD, CUP, answers, files, folder


class Entrant(Person):
    def enter(self, *shares, **options):
        """Send predictions, and return the graded result."""
        response = self.upload(answers(*shares, **options))
        assert response.status_code == 202, response.content
        self.drain()
        return self.result(response.json()["id"])

    def upload(self, predictions, **fields):
        return self.send(CUP, predictions.to_csv(index=False), "entry.csv", **fields)

    def board(self, **query):
        response = self.api.get(BOARD, query)
        assert response.status_code == 200, response.content
        return response.json()

    def scores(self, **query):
        return [entry["score"] for entry in self.board(**query)["entries"]]

    def team(self):
        return self.api.get(f"/api{self.url('cup')}team").json()

    def pick(self, *results):
        finals = {"entries": [result["id"] for result in results]}
        return self.api.put(f"/api{self.url('cup')}finals", finals, content_type="application/json")

    def on_team_page(self, action, **fields):
        return self.client.post(f"{self.url('cup')}team/", {"action": action, **fields}, follow=True).text

    def join(self, other):
        invitation = other.on_team_page("invite").partition("?invitation=")[2][:16]
        return self.on_team_page("join", invitation=invitation)

    def act(self, action, **fields):
        return self.client.post(f"{self.url('cup')}host/act/", {"action": action, **fields})

    def export(self, name):
        return self.client.get(f"{self.url('cup')}host/export/{name}")

    def points(self):
        from courses.web.access import member_in

        state = member_in(self.user, self.course.slug)
        return state.student_mark(state.outline.assignments["cup"])


@pytest.fixture
def cup(db, sandbox):
    """Publish the competition, or a change to it. Its baselines are left out unless a test is about them."""
    from courses.publishing.commit import publish
    from exercises.models import Job

    def cup(**options):
        course = publish(folder(files(**options)), sandbox)
        if "baselines" not in options:
            Job.objects.filter(task="baselines").delete()
        return course

    return cup


@pytest.fixture
def entrants(cup, drain):
    """Publish the competition, and return some students and then its instructor."""

    def entrants(count, **options):
        course = cup(**options)
        people = [Entrant(f"student-{number}", course) for number in range(count)]
        people.append(Entrant("host", course, "instructor"))
        for person in people:
            person.drain = drain
        return people

    return entrants
