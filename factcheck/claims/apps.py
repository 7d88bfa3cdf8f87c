from importlib import import_module

from django.apps import AppConfig


class ClaimsConfig(AppConfig):
    name = "factcheck.claims"

    def ready(self) -> None:
        import_module(f"{self.name}.search")  # It prepares each new connection.
