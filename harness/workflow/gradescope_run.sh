#!/usr/bin/env bash
# Gradescope calls this as run_autograder, for each submission. A harness that is not static brings its own
# libraries, since the image's may be older.
set -uo pipefail
cd "$(dirname "$0")" || exit
mkdir -p results
chmod 700 source results
loader=()
[[ ! -e source/harness/loader ]] || loader=(source/harness/loader --library-path source/harness)
harness() { "${loader[@]}" source/harness/usbox-harness "$@"; }

# The harness replaces this as soon as it has read the suite.
echo '{"score": 0, "output_format": "text", "output": "The autograder failed, so this is not your score. Staff must look."}' >results/results.json

# Without Landlock, the last resort is basic isolation, where only a user id of its own keeps a program from the answers.
isolation=auto
if ! harness sandbox 9 0 0 true </dev/null; then
    isolation=basic
    user=$(harness sandbox --isolation basic 9 0 0 id -u </dev/null)
    [[ $user =~ ^[1-9][0-9]*$ && $user != "$EUID" ]] || exit 0
fi
harness grade "source/suite/$(<source/suite-name)" submission --single --isolation "$isolation" --out source/out --gradescope results/results.json
exit 0
