#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the autograder's image.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
[[ -f settings.sh ]] || cd source || cd /autograder/source
. ./settings.sh

chmod +x judge
if ! ./judge --version; then
    echo "This judge binary does not start here. Export again with --binary, and one built for this system." >&2
    exit 1
fi

missing=()
for tool in "${!packages[@]}"; do
    command -v "$tool" >/dev/null || missing+=("${packages[$tool]}")
done
if ((${#missing[@]})); then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends libc6-dev "${missing[@]}"
fi

# Each submission gets a fresh container, so the checkers are built now, into the image. The empty
# program is meant to fail its test; only a problem that cannot be read stops the build.
for index in "${!problems[@]}"; do
    ./judge test empty.py --problem "${problems[index]}" --only "${first_tests[index]}" "${sandbox[@]}" >/dev/null ||
        (($? != 2))
done
