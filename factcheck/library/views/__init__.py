"""The pages: the inbox, a claim, and the library."""
