"""Importing a module registers its job handlers."""

import annotations.exports.tasks
import annotations.imports.late_pictures
import annotations.imports.tasks
import annotations.training.tasks
import annotations.webhooks.tasks  # noqa: F401
