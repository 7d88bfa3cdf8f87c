"""Running a desk: backups, health, metrics, the audit log and erasing."""
