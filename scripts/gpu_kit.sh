#!/usr/bin/env bash
# Gathers into build/gpu-kit the Python code that `make gpu-report` needs besides NumPy. None of it
# is compiled, so the folder can go with the sources to any machine, even one without a network.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/require.sh test
rm -rf build/gpu-kit.new
mkdir -p build/gpu-kit.new/ai_edge_litert
packages=(build/venv/lib/*/site-packages)
cp -r "${packages[0]}"/{_pytest,flatbuffers,iniconfig,packaging,pluggy,py.py,pygments,pytest} build/gpu-kit.new
cp "${packages[0]}/ai_edge_litert/schema_py_generated.py" build/gpu-kit.new/ai_edge_litert
mv build/gpu-kit.new build/gpu-kit
