#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image.
set -euo pipefail
cd "$(dirname "$0")"
[ -f settings.json ] || cd /autograder/source

wanted=$(cat python-version.txt)  # Such as 3.12, or nothing if any from 3.9 on will do.

has() { command -v "$1" >/dev/null; }

# Ubuntu has apt-get; Rocky, CentOS and Fedora have dnf or yum.
install() {
  if has apt-get; then
    apt-get update -qq &&
      DEBIAN_FRONTEND=noninteractive apt-get install -y -qq -o APT::Cmd::Pattern-Only=true "$1"
  elif has dnf; then
    dnf install -y -q "$1"
  elif has yum; then
    yum install -y -q "$1"
  else
    return 1
  fi
}

suits() {
  "$1" -c 'import sys
sys.exit(sys.version_info < (3, 9) or sys.argv[1] not in ("", "%d.%d" % sys.version_info[:2]))' \
    "$wanted" 2>/dev/null
}

find_python() {
  for name in python3 python3.{9..20} python; do
    if has "$name" && suits "$name"; then
      python=$(command -v "$name")
      return 0
    fi
  done
  return 1
}

install_python() {
  has python3 || { install python3 && find_python && return 0; }
  for version in ${wanted:-3.12 3.11 3.9}; do
    for package in "python$version" "python${version/./}"; do
      install "$package" && find_python && return 0
    done
  done
  return 1
}

if ! find_python && ! install_python; then
  case $wanted in
    3.9) image="Ubuntu 20.04" ;;
    "" | 3.10 | 3.11) image="Ubuntu 22.04" ;;
    *) image="one that has Python $wanted (Ubuntu 24.04 has 3.12)" ;;
  esac
  echo "This base image has no Python ${wanted:-3.9 or later}, and can't install it." \
    "Under Configure Autograder, choose another base image: $image." \
    "${wanted:+Or change \`python\` in the course file, and build the zip again.}" >&2
  exit 1
fi
echo "$python" > python-path.txt
echo "Submissions are marked with $("$python" --version)."

# pyseccomp is plain Python, so any of the image's pips can fetch it.
fetch_pyseccomp() {
  for fetcher in "$python" python3; do
    "$fetcher" -m pip install --quiet --target vendor pyseccomp && return 0
  done
  return 1
}

install_seccomp() {
  ldconfig -p | grep libseccomp.so.2 >/dev/null || install libseccomp2 || install libseccomp
  fetch_pyseccomp || { install python3-pip && fetch_pyseccomp; }
}

# If this fails, the check below says what is missing, and stops the build.
PYTHONPATH=vendor "$python" -c 'import pyseccomp' 2>/dev/null || install_seccomp || true

"$python" -m compileall -q hogkit hogstaff ./*.py
chmod 700 .
chmod go-rwx ../*.zip ../../tmp/autograder.zip 2>/dev/null || true
PYTHONPATH=vendor "$python" -m hogstaff.release.gradescope.run .. --check
