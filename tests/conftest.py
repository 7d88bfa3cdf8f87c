pytest_plugins = [
    "tests.support.people",
    "tests.support.checks",
    "tests.support.browser",
    "tests.support.desk",
    "tests.faults.options",
]
