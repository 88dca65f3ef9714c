import gc

from django.core.signals import request_finished
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from foldwise.site import start_django

start_django()
application = get_wsgi_application()

from courses.operations.machines import report, reporting  # noqa: E402

# Report after a response has been sent, so that nobody waits for it.
request_finished.connect(reporting(lambda: report("web")), weak=False)
# Loaded before gunicorn forks, and then left alone by the collector, so that its processes share the pages.
get_resolver().url_patterns  # noqa: B018
gc.freeze()
