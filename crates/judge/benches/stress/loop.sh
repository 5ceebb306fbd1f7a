#!/bin/bash
# The usual stress loop: loop.sh MICROSECONDS GENERATOR REFERENCE SOLUTION, each a quoted command.
# It works in the current folder, and prints how many cases it checked.
end=$((${EPOCHREALTIME/[.,]/} + $1))
eval "generator=($2) reference=($3) solution=($4)"
for ((cases = 0; ${EPOCHREALTIME/[.,]/} < end; cases++)); do
    "${generator[@]}" >input
    "${solution[@]}" <input >actual
    "${reference[@]}" <input >expected
    cmp -s actual expected || exit 1
done
echo "$cases"
