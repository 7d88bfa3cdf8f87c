"""The Factcheck Desk site: settings, command line and workers."""
