"""The real settings on a scratch data folder. TEST_DATABASE_URL picks PostgreSQL."""

import atexit
import os
import shutil
import tempfile

SCRATCH = tempfile.mkdtemp(prefix="factcheck-tests-")
atexit.register(shutil.rmtree, SCRATCH, ignore_errors=True)
for name in [name for name in os.environ if name.startswith("FACTCHECK_")]:
    del os.environ[name]
os.environ["FACTCHECK_HOME"] = SCRATCH
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
os.environ["CELERY_BROKER_URL"] = ""

from factcheck.settings import *  # noqa: E402, F403
from factcheck.settings import DATABASES  # noqa: E402

DATABASES["default"]["CONN_MAX_AGE"] = 0
if not os.environ["DATABASE_URL"]:
    # A file, so that threads and their locks behave as they do on a desk.
    DATABASES["default"]["TEST"] = {"NAME": f"{SCRATCH}/test.sqlite3"}
else:
    DATABASES["default"]["TEST"] = {"NAME": f"test_factcheck_{os.getpid()}"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# A test that wants either sample sets its share, and puts chosen checks in it.
BLIND_SHARE = SECOND_OPINION_SHARE = 0.0
