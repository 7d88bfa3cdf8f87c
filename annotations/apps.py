from django.apps import AppConfig


class AnnotationsConfig(AppConfig):
    name = "annotations"

    def ready(self) -> None:
        """Importing a module connects its signal receivers."""
        import annotations.training.receivers
        import annotations.webhooks.events  # noqa: F401
