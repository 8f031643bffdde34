#!/usr/bin/env bash
# Gradescope copies this to /autograder and runs it as root, once for each submission.
set -uo pipefail
cd "$(dirname "$0")"
[ -d source ] || cd /autograder
root=$PWD

# A valid result from the first moment, in case Python never starts.
mkdir -p results
echo '{"score": 0, "output_format": "text", "tests": [], "output":
  "The autograder did not start, so this is not your mark. Please tell the course staff."}' \
  > results/starting && mv results/starting results/results.json

# Submitted code runs as another user, who can then open none of these even without Landlock.
chmod go-rwx source submission results submission_metadata.json ./*.zip ../tmp/autograder.zip \
  2>/dev/null

cd source
PYTHONPATH=vendor exec "$(cat python-path.txt 2>/dev/null || echo python3)" \
  -m hogstaff.release.gradescope.run "$root"
