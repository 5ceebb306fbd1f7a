#!/bin/bash
# Grades CLASS on the tests in TESTS as a teacher's own script would: two students at a time, with
# no sandbox. Prints each file with the number of tests that it passes.
#
#   xargs.sh CLASS TESTS PYTHON
export tests=$2 python=$3

grade() {
  local work passed=0 run
  work=$(mktemp -d)
  case $1 in
    *.cpp) g++ -O2 -w -o "$work/program" "$1" && run=("$work/program") ;;
    *.java) cp "$1" "$work/Main.java" && javac "$work/Main.java" && run=(java -cp "$work" Main) ;;
    *.py) run=("$python" "$1") ;;
  esac
  for input in "$tests"/*.in; do
    timeout 10 "${run[@]}" <"$input" >"$work/output" && cmp -s "$work/output" "${input%.in}.ans" && passed=$((passed + 1))
  done
  rm -r "$work"
  echo "$1 $passed"
}
export -f grade

find "$1" -type f -print0 | sort -z | xargs -0 -P2 -n1 bash -c 'grade "$0"'
