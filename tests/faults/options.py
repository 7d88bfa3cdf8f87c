"""`--all-faults` runs every fault on both set-ups. Without it, the quick ones run on one."""

import os


def pytest_addoption(parser):
    parser.addoption("--all-faults", action="store_true", help="Run the whole fault suite. Needs SeaweedFS.")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow_fault: runs only with --all-faults")
    config.addinivalue_line("markers", "team_only: a fault of a server that one machine does not have")


def pytest_generate_tests(metafunc):
    if "setup" in metafunc.fixturenames:
        usual = "team" if os.environ.get("TEST_DATABASE_URL") else "one_machine"
        metafunc.parametrize(
            "setup", ["one_machine", "team"] if metafunc.config.option.all_faults else [usual]
        )


def pytest_collection_modifyitems(config, items):
    def wanted(item):
        setup = item.callspec.params.get("setup") if hasattr(item, "callspec") else None
        if item.get_closest_marker("team_only") and setup != "team":
            return False
        return config.option.all_faults or not item.get_closest_marker("slow_fault")

    config.hook.pytest_deselected(items=[item for item in items if not wanted(item)])
    items[:] = filter(wanted, items)
