#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image.
set -euo pipefail
cd "$(dirname "$0")"
[ -f settings.json ] || cd /autograder/source

apt_install() {
  apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@"
}

command -v python3 >/dev/null || apt_install python3

install_seccomp() {
  ldconfig -p | grep libseccomp.so.2 >/dev/null || apt_install libseccomp2
  python3 -m pip --version >/dev/null 2>&1 || apt_install python3-pip
  python3 -m pip install --quiet --target vendor pyseccomp
}

# Grading can go on without seccomp, and the check below then says what is missing.
python3 -c 'import pyseccomp' 2>/dev/null || install_seccomp || true

python3 -m compileall -q .
chmod 700 .
PYTHONPATH=vendor python3 -m hogstaff.gradescope.run --check
