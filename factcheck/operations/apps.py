from django.apps import AppConfig, apps
from django.db.models.signals import pre_migrate


class OperationsConfig(AppConfig):
    name = "factcheck.operations"

    def ready(self) -> None:
        from factcheck.operations.upgrade import copy_before_upgrade

        # The signal comes once for each app that has models.
        pre_migrate.connect(copy_before_upgrade, sender=apps.get_app_config("claims"))
