#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the autograder's image.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
[[ -f settings.sh ]] || cd source || cd /autograder/source
. ./settings.sh

chmod +x judge
if ! ./judge --version; then
    echo "This judge binary does not start here. Export again with --binary, and the static one of the x86-64 download." >&2
    exit 1
fi

# Prints the feature release of a Java compiler: 17 for "javac 17.0.15", and 8 for "javac 1.8.0".
release_of() {
    "$1" -version 2>&1 | sed -nE 's/^javac (1\.)?([0-9]+).*/\2/p'
}

missing=()
for tool in "${!packages[@]}"; do
    if ! command -v "$tool" >/dev/null; then
        missing+=("${packages[$tool]}")
    elif [[ $tool == javac && ${java[*]} && $(release_of javac) != "${java[0]}" ]]; then
        missing+=("${packages[$tool]}")
    fi
done
if ((${#missing[@]})); then
    apt-get update
    if ! DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends libc6-dev "${missing[@]}"; then
        echo "Cannot install ${missing[*]}. Choose another base image, or export again with another toolchain." >&2
        exit 1
    fi
fi

# An older Java would refuse programs that the teacher's accepts, so no other will do.
if [[ ${java[*]} && $(release_of javac) != "${java[0]}" ]]; then
    for home in /usr/lib/jvm/java-"${java[0]}"-openjdk*; do
        ln -sfn "$home" jdk
    done
    . ./settings.sh
    if [[ $(release_of javac) != "${java[0]}" ]]; then
        echo "The problems were exported with Java ${java[0]}, and javac here is another." >&2
        exit 1
    fi
fi

# Each submission gets a fresh container, so the checkers are built now, into the image. The program
# is meant not to build, which is exit code 1; any higher code would meet every student too.
for index in "${!problems[@]}"; do
    ./judge test unbuildable.py --problem "${problems[index]}" --only "${first_tests[index]}" "${sandbox[@]}" >/dev/null ||
        (($? == 1))
done
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
./judge grade unbuildable.py "${problems[@]/#/--problem=}" "${sandbox[@]}" "${grade_flags[@]}" \
    --out "$scratch/marks" --gradescope "$scratch/results.json" >/dev/null
