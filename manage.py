#!/usr/bin/env python
from factcheck.cli import main

if __name__ == "__main__":
    main()
