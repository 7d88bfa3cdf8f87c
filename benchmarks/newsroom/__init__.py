"""A desk of a million checks on PostgreSQL, and how it answers. See docs/deploy.md."""
