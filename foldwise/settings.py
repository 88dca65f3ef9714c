"""Django's settings, derived from the few that an operator sets (see `config.py`)."""

from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import dj_database_url
from csp.constants import NONCE, NONE, SELF

from foldwise.config import LOOPBACK, MAIL_PORTS, Config

_config = Config()
BASE_DIR = Path(__file__).resolve().parent.parent
DATA_DIR = _config.data
SECRET_KEY = _config.signing_key()
DEBUG = _config.debug

SITE_URL = str(_config.url or "").rstrip("/")
ALLOWED_HOSTS = list(LOOPBACK)
if _config.url:
    ALLOWED_HOSTS.append(str(_config.url.host))
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _config.url.scheme == "https"
    ACCOUNT_DEFAULT_HTTP_PROTOCOL = _config.url.scheme
if _config.url and _config.url.scheme == "https":
    SECURE_SSL_REDIRECT = SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    SECURE_SSL_HOST = urlsplit(SITE_URL).netloc
    SECURE_HSTS_SECONDS = 180 * 24 * 3600
    # A load balancer asks each machine directly.
    SECURE_REDIRECT_EXEMPT = [r"^health$"]
# HSTS preloading is for the owner of a whole domain to ask for, and takes months to undo.
SILENCED_SYSTEM_CHECKS = ["security.W021"]
PROXIES = _config.proxies
DAILY_UPLOAD_MB = _config.daily_upload_mb
CACHE_MB = _config.cache_mb

INSTALLED_APPS = [
    "foldwise",
    "courses",
    "exercises",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
]

MIDDLEWARE = [
    "foldwise.proxy.Forwarded",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "courses.web.middleware.never_stored",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "courses.web.middleware.Refusals",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "courses.web.middleware.SignInRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "courses.web.once.OnceOnly",
]

ROOT_URLCONF = "foldwise.urls"
WSGI_APPLICATION = "foldwise.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "courses.web.people.context.sign_in_options",
            ],
        },
    }
]

_database: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "foldwise.sqlite3"}
if _config.database_url:
    _database = dict(dj_database_url.parse(_config.database_url))
if _database["ENGINE"].endswith("sqlite3"):
    _database["OPTIONS"] = {
        # A transaction that reads and then writes fails at once under contention unless it locks first.
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        # FULL: an acknowledged submission survives a power cut.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
    }
else:
    # A machine that is cut off must not wait for ever. `open_site` sees to it that it keeps no locks.
    _patience = {
        "connect_timeout": 5,
        "tcp_user_timeout": 10_000,
        "keepalives_idle": 5,
        "keepalives_interval": 2,
    }
    _database["OPTIONS"] = _patience | _database.get("OPTIONS", {})
    # A pooler that lends a connection for one transaction at a time keeps no cursor between them.
    _database["DISABLE_SERVER_SIDE_CURSORS"] = _database["OPTIONS"].pop("pool_mode", "") == "transaction"
DATABASES = {"default": _database | {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# In the database, so that every process counts against the same rate limits.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "foldwise_cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}

BROKER_URL = _config.broker_url

AUTH_USER_MODEL = "courses.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "UserAttributeSimilarity")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
PASSWORD_RESET_TIMEOUT = 24 * 3600
ACCOUNT_ADAPTER = "courses.people.adapter.Accounts"
ACCOUNT_LOGIN_METHODS = {"username", "email"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email", "password1*"]
ACCOUNT_SIGNUP_FORM_CLASS = "courses.web.people.signup.SignupForm"
# An account has one address. It can reset the password, so changing it takes the password again.
ACCOUNT_CHANGE_EMAIL = ACCOUNT_REAUTHENTICATION_REQUIRED = True
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_PRESERVE_USERNAME_CASING = False
ACCOUNT_SESSION_REMEMBER = True
# A lecture hall shares one address, so the tight limit is on the account that is being guessed at.
ACCOUNT_RATE_LIMITS = {
    "login": "2000/m/ip",
    "login_failed": "600/m/ip,10/5m/key",
    "signup": "1000/10m/ip",
    "reset_password": "200/m/ip,5/10m/key",
    "reset_password_from_key": "2000/m/ip",
    "export": "5/10m/user",
}
# The preview of a roster can have a choice for each of its 5,000 people, and two for each that it leaves out.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 16_000

SENDS_MAIL = _config.mail_url is not None
EMAIL_BACKEND = f"django.core.mail.backends.{'smtp' if SENDS_MAIL else 'dummy'}.EmailBackend"
if _mail := _config.mail_url:
    _scheme = "smtp+plain" if _mail.scheme == "smtp" and _mail.host in LOOPBACK else _mail.scheme
    EMAIL_USE_SSL, EMAIL_USE_TLS = _scheme == "smtps", _scheme == "smtp"
    EMAIL_HOST = str(_mail.host).strip("[]")
    EMAIL_PORT = _mail.port or MAIL_PORTS[_scheme]
    EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = unquote(_mail.username or ""), unquote(_mail.password or "")
    EMAIL_TIMEOUT = 10
    DEFAULT_FROM_EMAIL = _config.mail_from

SOCIALACCOUNT_ADAPTER = "courses.people.campus.Campus"
SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": _config.campus_apps()}}

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        # CodeMirror writes its own style sheet.
        "style-src": [SELF, NONCE],
        "object-src": [NONE],
        "base-uri": [NONE],
        "frame-ancestors": [NONE],
    }
}

STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 600

LANGUAGE_CODE = "en-gb"
USE_I18N = False
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"lines": {"()": "foldwise.logs.Formatter", "debug": DEBUG}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "lines"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django.request": {"level": "ERROR"},
        # Background jobs are many, so they are logged only for debugging.
        "exercises.queue": {"level": "DEBUG" if DEBUG else "INFO" if _config.log_jobs else "WARNING"},
        # These loggers come with handlers of their own, which would not hide secrets.
        "django": {"level": "WARNING"},
        "gunicorn.error": {"propagate": True},
    },
}
