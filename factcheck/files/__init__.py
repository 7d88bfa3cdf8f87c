"""Reading the files that people bring, writing CSV and fetching links, all without Django.

`table.open_table` is the way in.
"""
