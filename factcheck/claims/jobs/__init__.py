"""Work that waits in the database until a worker leases it."""
