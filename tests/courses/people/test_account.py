from courses.models import Course, Member, User


def test_a_person_mends_their_own_name_and_sees_their_address(sign_up):
    client = sign_up("typo", "Tset Person", "typo@example.org")
    assert "is required" in client.post("/account/", {"name": " "}).text
    page = client.post("/account/", {"name": "Test Person"}, follow=True).text
    assert "<h1>Test Person</h1>" in page
    assert "Your email address is typo@example.org" in page


def test_a_name_that_a_roster_set_is_the_rosters_to_change(import_roster, client):
    import_roster("username,name\nlisted,Test Listed")
    client.force_login(User.objects.get(username="listed"))
    assert client.post("/account/", {"name": "Someone Else"}).status_code == 403
    page = client.get("/account/").text
    assert "<h1>Test Listed</h1>" in page
    assert 'name="name"' not in page


def test_a_mistyped_join_code_is_kept_to_be_mended(outsider):
    assert 'value="BJ4FR AREY"' in outsider.client.post("/join/", {"code": "BJ4FR AREY"}, follow=True).text


def test_a_student_of_an_unpublished_course_is_told_to_wait(outsider):
    draft = Course.objects.create(slug="draft", title="Draft", timezone="UTC", published=False)
    Member.objects.create(course=draft, user=outsider.user)
    page = outsider.page("/")
    assert "You are enrolled" in page
    assert "in no course" not in page
