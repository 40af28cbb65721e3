# shellcheck shell=bash disable=SC2154
# For scripts/test_arm.sh, whose variables it uses: runs recorded cases on aarch64 and armhf.
# Arguments after the build folder name other folders of cases.

shift
(($# > 0)) || set -- models/core
cases=("${@/#/$shared/}")

conform() {
  local report status=0
  report=$(PYTHONPATH=$shared/tools OPENBLAS_NUM_THREADS=1 build/venv/bin/python -B \
    tests/remote/conform_remote.py "$1 $2/model_server" --threads 2 --seconds 300 "${cases[@]}" 2>&1) ||
    status=$?
  echo "${1##* }, $3: $report"
  return "$status"
}

step "Shared cases" on_each conform
