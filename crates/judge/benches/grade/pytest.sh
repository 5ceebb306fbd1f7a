#!/bin/bash
# Runs pytest on each file of CLASS as a teacher's own script would: two students at a time, with no
# sandbox. Prints each file with pytest's exit code.
#
#   pytest.sh CLASS TESTS PYTHON
export tests=$2 python=$3

grade() {
  local work
  work=$(mktemp -d)
  cp "$1" "$work/solution.py" && cp "$tests" "$work/test_solution.py"
  (cd "$work" && "$python" -m pytest -q -p no:cacheprovider >output)
  echo "$1 $?"
  rm -r "$work"
}
export -f grade

find "$1" -type f -print0 | sort -z | xargs -0 -P2 -n1 bash -c 'grade "$0"'
