#!/usr/bin/env bash
# test_gpu.sh BUILD_FOLDER
#
# Runs the GPU back end on the installed OpenCL driver, on Oclgrind, and on a test double of CUDA.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/steps.sh

build=$1
export REDPOLL_BUILD=$build REDPOLL_CACHE_DIR=$PWD/$build/opencl-cache POCL_CACHE_DIR=$PWD/$build/pocl-cache

gpu_tests() { build/venv/bin/pytest -q --capture=sys --numprocesses "${JOBS:-2}" "$@"; }

kernel_tests=(tests/gpu/test_{operations,products,transformers,device_buffers,random_graphs,special_values}.py)
cuda_tests=(tests/gpu/test_{cuda,python,report}.py)

opencl_tests() { gpu_tests tests/gpu "${cuda_tests[@]/#/--ignore=}"; }

with_gpu_kernels() { REDPOLL_OPENCL_KERNELS=gpu opencl_tests; }

# What a CPU or a GPU without local memory gets instead: products in registers, and no teams.
with_own_kernels() {
  gpu_tests tests/gpu/test_operations.py tests/gpu/test_transformers.py \
    -k "conv or connected or matmul or softmax or reductions or quantised or dynamic or float16 or norms or attention"
}

# Oclgrind calls itself a GPU.
on_oclgrind() {
  OCL_ICD_VENDORS=/usr/lib/oclgrind/liboclgrind-rt-icd.so OCLGRIND_DATA_RACES=1 \
    OCLGRIND_UNIFORM_WRITES=1 opencl_tests
}

on_cuda_double() {
  REDPOLL_TEST_DEVICE=$1 gpu_tests "${kernel_tests[@]}"
}

step "On the OpenCL driver, with the kernels for GPUs" with_gpu_kernels
step "On the OpenCL driver, with its own kernels" with_own_kernels
step "On Oclgrind" on_oclgrind
step "The CUDA driver" gpu_tests "${cuda_tests[@]}"
for architecture in sm_53 sm_87 sm_90; do
  step "On the double of CUDA for $architecture" on_cuda_double "$architecture"
done
recorded_steps
finish
