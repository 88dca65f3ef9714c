"""Guesses at a secret are counted once for the whole site, however many processes take them."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from tests.sites import PASSWORD


@pytest.mark.thorough
def test_wrong_join_codes_that_come_at_once_are_all_counted(site):
    with requests.Session() as browser:
        browser.get(f"{site.url}/")
        form = {"name": "Test guesser", "username": "guesser", "password1": PASSWORD}
        browser.post(
            f"{site.url}/accounts/signup/", form | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        )
    cookies = browser.cookies.get_dict()

    def guess(_):
        """Over a connection of its own, so that any web process may take it."""
        form = {"code": "WRONG", "csrfmiddlewaretoken": cookies["csrftoken"]}
        return requests.post(f"{site.url}/join/", form, cookies=cookies, timeout=120).text

    with ThreadPoolExecutor(8) as pool:
        pages = list(pool.map(guess, range(24)))
    said = Counter(words for words in ("No course has", "Too many wrong") for page in pages if words in page)
    assert said == {"No course has": 20, "Too many wrong": 4}
