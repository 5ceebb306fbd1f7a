"""Prints where this interpreter lives, as JSON. It runs in Python 2 as well."""

import sys

# Python 2 has no -I, and would import from the current folder.
sys.path = [folder for folder in sys.path if folder]
json = __import__("json")

version = "Python {}.{}.{}".format(*sys.version_info)
pypy = getattr(sys, "pypy_version_info", None)
if pypy:
    version = "PyPy {1}.{2}.{3} ({0})".format(version, *pypy)
facts = {
    "version": version,
    "executable": sys.executable,
    "prefix": sys.prefix,
    "base_prefix": getattr(sys, "base_prefix", sys.prefix),
    "path": sys.path,
    "builtin_modules": sys.builtin_module_names,
}
json.dump(facts, sys.stdout)
