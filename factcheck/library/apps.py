from importlib import import_module

from django.apps import AppConfig


class LibraryConfig(AppConfig):
    name = "factcheck.library"

    def ready(self) -> None:
        import_module(f"{self.name}.receivers")
