#!/usr/bin/env bash
# Gradescope copies this to /autograder and runs it as root, once for each submission.
set -uo pipefail
cd "$(dirname "$0")"
[ -d source ] || cd /autograder
root=$PWD

# What stands unless the run finishes. It has no score, since Gradescope would take any for the mark.
mkdir -p results
echo '{"output_format": "text", "output":
  "The autograder did not finish, so there is no score, and this is not your mark. Hand in again. If this comes back, tell the course staff."}' \
  > results/starting && mv results/starting results/results.json

# Submitted code runs as another user, who can then open none of these even without Landlock.
chmod go-rwx source submission results submission_metadata.json ./*.zip ../tmp/autograder.zip \
  2>/dev/null

cd source
PYTHONPATH=vendor exec "$(cat python-path.txt 2>/dev/null || echo python3)" \
  -m hogstaff.release.gradescope.run "$root"
