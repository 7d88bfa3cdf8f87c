"""Importing a module registers its job handlers."""

import annotations.exports.tasks
import annotations.imports.tasks  # noqa: F401
