import atexit
import os
import shutil
import tempfile

os.environ["FOLDWISE_DATA"] = tempfile.mkdtemp(prefix="foldwise-tests-")
atexit.register(shutil.rmtree, os.environ["FOLDWISE_DATA"], ignore_errors=True)
# Never the database or broker of a site that happens to be configured in this shell.
os.environ["FOLDWISE_DATABASE_URL"] = os.environ.get("FOLDWISE_TEST_DATABASE_URL", "")
os.environ["FOLDWISE_BROKER_URL"] = ""

from foldwise.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True
# Tests travel to deadlines far ahead.
SESSION_COOKIE_AGE = 200 * 365 * 24 * 3600
