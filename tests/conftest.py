from hypothesis import HealthCheck, settings

# The same examples on every run, however slow the machine.
settings.register_profile("desk", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("desk")

pytest_plugins = [
    "tests.support.people",
    "tests.support.checks",
    "tests.support.browser",
    "tests.support.desk",
    "tests.faults.options",
]
