from importlib import import_module

from django.apps import AppConfig


class ClaimsConfig(AppConfig):
    name = "factcheck.claims"

    def ready(self) -> None:
        """These prepare each new connection."""
        import_module("factcheck.write_turns")
        import_module(f"{self.name}.search")
