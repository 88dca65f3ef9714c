import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile


@pytest.mark.thorough
def test_the_editor_lists_numbered_questions_in_counting_order(instructor):
    names = [f"Question {number}" for number in (1, 2, 10, 11)]
    bank = "".join(f"::{name}::Is it so? {{T}}\n\n" for name in names)
    instructor.client.post(
        "/courses/example/edit/import/", {"bank": SimpleUploadedFile("week.gift", bank.encode())}
    )
    listed = re.findall(r"Question \d+", instructor.page("/courses/example/edit/"))
    assert list(dict.fromkeys(listed)) == names
