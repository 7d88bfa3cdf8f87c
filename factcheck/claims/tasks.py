"""Importing a module registers its job handlers."""

import factcheck.claims.image_links  # noqa: F401
