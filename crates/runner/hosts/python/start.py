"""The warm host of Python programs: `python start.py PROGRAM`.

This file is compiled at every start, so the work is in the modules beside it.
"""

import sys

AT_START = set(sys.modules)

if __name__ == "__main__":
    import host

    host.main(AT_START)
