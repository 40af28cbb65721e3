# shellcheck shell=bash disable=SC2154
# For scripts/test_dist.sh, whose variables it uses. DIST_CASES names other folders of cases.

SHARED=$shared step "Shared cases" "${pytest[@]}" tests/recorded/test_dist.py
