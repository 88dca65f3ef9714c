"""The Celery app. Its one task takes no arguments: the jobs themselves are in the database."""

import ssl

from celery import Celery
from django.conf import settings

app = Celery("foldwise", fixups=[])
app.set_default()
app.conf.update(
    task_default_queue="foldwise",
    task_ignore_result=True,
    # Wake-up messages are cheap, and a limit would make the thread pool wait for its acknowledgements.
    worker_prefetch_multiplier=0,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
)
if settings.BROKER_URL:
    app.conf.broker_url = settings.BROKER_URL
    # A broker that is down must not delay the request that announces a job.
    app.conf.broker_transport_options = {"socket_connect_timeout": 1, "socket_timeout": 2, "max_retries": 0}
    if settings.BROKER_URL.startswith("rediss:"):
        # Left to itself, Celery accepts any certificate.
        app.conf.broker_use_ssl = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
else:
    app.conf.broker_url = "pipe://localhost/"
    app.conf.broker_transport = "foldwise.pipe_broker:Transport"
    app.conf.broker_transport_options = {"path": str(settings.DATA_DIR / "wake-up.pipe")}
