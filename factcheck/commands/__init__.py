"""One module per `factcheck` command. Each imports what it needs only when it runs."""
