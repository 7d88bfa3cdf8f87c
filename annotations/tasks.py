"""Importing a module registers its job handlers."""

import annotations.imports.tasks  # noqa: F401
