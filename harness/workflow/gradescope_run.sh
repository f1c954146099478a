#!/usr/bin/env bash
# Gradescope calls this as run_autograder, for each submission. A harness that is not static brings its own
# libraries, since the image's may be older.
set -uo pipefail
cd "$(dirname "$0")" || exit
mkdir -p results
chmod 700 source results
harness=(source/harness/usbox-harness)
[[ ! -e source/harness/loader ]] || harness=(source/harness/loader --library-path source/harness "${harness[@]}")
if [[ -s source/time-zone ]]; then
    TZ=$(<source/time-zone)
    export TZ
fi

# The harness replaces this as soon as it has read the suite.
echo '{"score": 0, "output_format": "text", "output": "The autograder failed, so this is not your score. Staff must look."}' >results/results.json

# Without Landlock, the last resort is basic isolation, where only a user id of its own keeps a program from the answers.
isolation=auto
if ! "${harness[@]}" sandbox 9 0 0 true </dev/null; then
    isolation=basic
    user=$("${harness[@]}" sandbox --isolation basic 9 0 0 id -u </dev/null)
    [[ $user =~ ^[1-9][0-9]*$ && $user != "$EUID" ]] || exit 0
fi
options=(--single --isolation "$isolation" --out source/out --gradescope results/results.json)
[[ ! -e submission_metadata.json ]] || options+=(--gradescope-metadata submission_metadata.json)

# At its own timeout the platform gives zero, whatever the results file holds. Told to stop, the harness reports what has finished.
read -r stop_after kill_after <source/schedule
left=$((stop_after > SECONDS ? stop_after - SECONDS : 1))
timeout --foreground --kill-after="$kill_after" "$left" "${harness[@]}" grade "source/suite/$(<source/suite-name)" submission "${options[@]}"
exit 0
