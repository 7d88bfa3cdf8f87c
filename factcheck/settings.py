"""Django's settings, read from the environment. docs/settings.md describes each variable."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from environ import Env

from factcheck import config
from factcheck.data_folder import stored_secret

env = Env()

HOME = config.home()
try:
    HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
except OSError as error:
    raise config.ConfigError(
        f"The data folder {HOME} cannot be used: {error.strerror}. Set FACTCHECK_HOME."
    ) from None
# A wheel holds templates/ and static/ inside the package, and a checkout holds them beside it.
PACKAGE = Path(__file__).parent
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

BLIND_SHARE = config.number("FACTCHECK_BLIND_SHARE", 0.1, at_most=1)
SECOND_OPINION_SHARE = config.number("FACTCHECK_SECOND_OPINION_SHARE", 0.1, at_most=1)
REVIEW_LEASE_SECONDS = config.number("FACTCHECK_REVIEW_LEASE_SECONDS", 600)
TRAINING_UPKEEP_SECONDS = config.number("FACTCHECK_TRAINING_UPKEEP_SECONDS", 60)
JOB_LEASE_SECONDS = config.number("FACTCHECK_JOB_LEASE_SECONDS", 20)
JOB_STALL_SECONDS = config.number("FACTCHECK_JOB_STALL_SECONDS", 600)
FEED_MINUTES = max(1, config.number("FACTCHECK_FEED_MINUTES", 60, at_most=100_000))
PUBLISHER = env.str("FACTCHECK_PUBLISHER", "") or "Factcheck Desk"
BROKER_URL = env.str("CELERY_BROKER_URL", "") or "memory://localhost/"

DEBUG = False
SECRET_KEY = env.str("FACTCHECK_SECRET_KEY", "") or stored_secret(HOME / "secret.key")
PUBLIC_URL = env.str("FACTCHECK_URL", "").rstrip("/")
if PUBLIC_URL and not re.fullmatch(r"https?://[^/\s]+", PUBLIC_URL):
    raise config.ConfigError(f"FACTCHECK_URL must be like https://desk.example.org, not {PUBLIC_URL!r}.")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
BEHIND_TLS = PUBLIC_URL.startswith("https:")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = BEHIND_TLS
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if BEHIND_TLS else 0
# HSTS for subdomains, and preloading, bind host names that are not the desk's.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
# How many proxies add to X-Forwarded-For. The desk speaks no TLS itself, so https means at least one.
PROXIES = int(config.number("FACTCHECK_PROXIES", BEHIND_TLS, at_most=10))
METRICS_TOKEN = env.str("FACTCHECK_METRICS_TOKEN", "")
OIDC: dict[str, str] = {}
if env.str("FACTCHECK_OIDC_ISSUER", ""):
    OIDC = {
        name: env.str(f"FACTCHECK_OIDC_{name.upper()}", "").strip()
        for name in ("issuer", "client_id", "client_secret", "name", "role")
    }
    OIDC["name"] = OIDC["name"] or "single sign-on"
    if not OIDC["client_id"]:
        raise config.ConfigError("FACTCHECK_OIDC_ISSUER needs FACTCHECK_OIDC_CLIENT_ID.")
    if OIDC["role"] not in ("", "submitter", "reviewer"):
        raise config.ConfigError("FACTCHECK_OIDC_ROLE must be submitter or reviewer. Admins give the others.")
# Browsers share cookies between ports, so Django's default names would clash with other local sites.
SESSION_COOKIE_NAME = "factcheck_session"
CSRF_COOKIE_NAME = "factcheck_csrf"

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "drf_spectacular_sidecar",
    "factcheck.accounts",
    "factcheck.claims",
    "annotations",
    "factcheck.library",
    "factcheck.operations",
]
MIDDLEWARE = [
    "factcheck.middleware.observe",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "factcheck.middleware.guard_responses",
    "factcheck.api_errors.one_shape",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "factcheck.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "factcheck.accounts.context.sign_on",
            ],
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "factcheck.claims.templatetags.desk",
                "annotations.templatetags.review",
            ],
        },
    }
]

DATABASES: dict[str, dict[str, Any]] = {
    "default": Env.db_url_config(env.str("DATABASE_URL"))
    if env.str("DATABASE_URL", "")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": HOME / "desk.sqlite3"}
}
DATABASES["default"] |= {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["OPTIONS"] = {
        # A deferred transaction that later writes fails at once when another holds the lock.
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        # FULL, so that a power cut loses no saved label.
        # A page of the default 4 kB often holds one piece of evidence, and is otherwise empty.
        "init_command": "PRAGMA page_size=8192; PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;"
        "PRAGMA journal_size_limit=64000000",
    }
else:
    # Without these, a database host that vanishes holds a request or a worker for a quarter of an hour.
    DATABASES["default"]["OPTIONS"] = {
        "connect_timeout": 5,
        "keepalives_idle": 20,
        "keepalives_interval": 5,
        "tcp_user_timeout": 40_000,
    } | DATABASES["default"].get("OPTIONS", {})
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

STORAGES: dict[str, dict[str, object]] = {
    "default": {"BACKEND": "factcheck.data_folder.FolderStorage", "OPTIONS": {"location": HOME / "files"}},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if bucket := env.str("FACTCHECK_S3_BUCKET", ""):
    STORAGES["default"] = {
        "BACKEND": "factcheck.bucket.BucketStorage",
        "OPTIONS": {"bucket_name": bucket, "endpoint_url": env.str("FACTCHECK_S3_ENDPOINT", "") or None},
    }
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
# JSON may spend twelve bytes on one character.
DATA_UPLOAD_MAX_MEMORY_SIZE = (
    12 * int(config.limits().evidence_characters + config.limits().claim_characters) + config.MB
)

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "home"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "factcheck.accounts.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "EXCEPTION_HANDLER": "factcheck.api_errors.handle",
    "URL_FORMAT_OVERRIDE": None,
    "DEFAULT_SCHEMA_CLASS": "factcheck.api_schema.AutoSchema",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Factcheck Desk",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "AUTHENTICATION_WHITELIST": ["factcheck.accounts.authentication.TokenAuthentication"],
    "COMPONENT_SPLIT_REQUEST": True,  # Without it, a file field is described as a URL.
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "POSTPROCESSING_HOOKS": [],  # Choices stay in their fields, and need no names of their own.
}

TIME_ZONE = env.str("FACTCHECK_TIME_ZONE", "UTC")
USE_I18N = False

LOG_JSON = env.bool("FACTCHECK_LOG_JSON", False)
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"desk": {"()": "factcheck.logs.Json" if LOG_JSON else "factcheck.logs.Plain"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "desk"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "django.security.DisallowedHost": {"level": "CRITICAL"},  # The 400 page says what to set.
        "factcheck": {"level": "INFO"},
        "factcheck.requests": {"level": "INFO" if LOG_JSON else "WARNING"},
        "waitress.queue": {"level": "ERROR"},
    },
}
