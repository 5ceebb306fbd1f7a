"""Prints where this interpreter lives, as JSON."""

import json
import sys

version = "Python {}.{}.{}".format(*sys.version_info)
pypy = getattr(sys, "pypy_version_info", None)
if pypy:
    version = "PyPy {1}.{2}.{3} ({0})".format(version, *pypy)
facts = {
    "version": version,
    "executable": sys.executable,
    "prefix": sys.prefix,
    "base_prefix": sys.base_prefix,
    "path": sys.path,
}
json.dump(facts, sys.stdout)
