#!/usr/bin/env bash
# require.sh [--no-install] JOB...
#
# Makes sure that the tools for these jobs, which missing_for lists, are there. Missing ones are
# installed with apt where there is apt, and are named elsewhere. Python packages go into
# build/venv; those of the jobs tensorflow, torch, bench and dist go into build/venv-JOB, and
# openvino adds to that of bench. What comes from conda-forge goes into build/conda-*.
set -euo pipefail
cd "$(dirname "$0")/.."

has() { command -v "$1" >/dev/null; }
has_header() { echo "#include <$1>" | ${CC:-cc} -E -x c - >/dev/null 2>&1; }
has_library() { [[ $(${CC:-cc} -print-file-name="$1") == /* ]]; }
has_venv() { python3 -c 'import ensurepip, venv' 2>/dev/null; }

# Prints the Debian packages that a job lacks.
missing_for() {
  case $1 in
    build)
      has_header stdio.h || echo gcc libc6-dev
      has cmake || echo cmake
      ;;
    media)
      has pkg-config || echo pkg-config
      for pair in zlib:zlib1g-dev libcjson:libcjson-dev yaml-0.1:libyaml-dev libpcre2-8:libpcre2-dev \
        libutf8proc:libutf8proc-dev vips:libvips-dev libavdevice:libavdevice-dev libswscale:libswscale-dev; do
        pkg-config --exists "${pair%:*}" 2>/dev/null || echo "${pair#*:}"
      done
      ;;
    test)
      missing_for media
      has_library libGLESv2.so.2 && has_library libEGL.so.1 || echo libegl1 libgles2
      has dot || echo graphviz
      has c++ || echo g++
      has_header simde/simde-features.h || echo libsimde-dev
      has_venv || echo python3-venv
      ;;
    opencl)
      compgen -G '/etc/OpenCL/vendors/*.icd' >/dev/null || echo pocl-opencl-icd
      has_library libOpenCL.so.1 || echo ocl-icd-libopencl1
      has oclgrind || echo oclgrind
      ;;
    tensorflow | torch | bench | chat | openvino)
      has_venv || echo python3-venv
      ;;
    dist)
      has_venv || echo python3-venv
      has patchelf || echo patchelf
      ;;
    arm)
      CC=aarch64-linux-gnu-gcc has_header stdio.h || echo gcc-aarch64-linux-gnu libc6-dev-arm64-cross
      CC=arm-linux-gnueabihf-gcc has_header stdio.h || echo gcc-arm-linux-gnueabihf libc6-dev-armhf-cross
      has qemu-aarch64 || echo qemu-user
      ;;
    web | musl-* | dist-test) ;;
    browser)
      has chromium || echo chromium
      ;;
    wine)
      has wine || echo wine wine64
      ;;
    clang)
      has clang || echo clang
      ;;
    fuzz)
      has clang || echo clang
      compgen -G "$(clang --print-runtime-dir 2>/dev/null)/libclang_rt.fuzzer*" >/dev/null ||
        echo libclang-rt-dev
      has llvm-cov || echo llvm
      ;;
    abi)
      has abidiff || echo abigail-tools
      ;;
    clients)
      has_venv || echo python3-venv
      has espeak-ng || echo espeak-ng
      ;;
    lint)
      has clang-format || echo clang-format
      has clang-tidy || echo clang-tidy
      has shellcheck || echo shellcheck
      ;;
    *)
      echo "require.sh: there is no job \"$1\"" >&2
      return 2
      ;;
  esac
}

install_packages() {
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  if ! $may_install || ! has apt-get || ! has "${as_root[0]}"; then
    echo "Please install these packages, as Debian names them: $*" >&2
    exit 1
  fi
  echo "Installing with apt-get: $*"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -qq -y --no-install-recommends "$@"
}

# install_python_packages REQUIREMENTS FOLDER [PIP OPTION...]
# The copy of the requirements is made last, and so marks a finished installation.
install_python_packages() {
  local requirements=$1 venv=$2
  cmp -s "$requirements" "$venv/requirements.txt" && return
  if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
    echo "Please install Python 3.11 or newer; python3 is $(python3 --version)." >&2
    exit 1
  fi
  echo "Installing with pip into $venv: the packages of $requirements"
  python3 -m venv --clear "$venv"
  "$venv/bin/pip" install --quiet --disable-pip-version-check --no-compile "${@:3}" -r "$requirements"
  cp "$requirements" "$venv/requirements.txt"
}

# install_conda_packages NAME ARGUMENT...
install_conda_packages() {
  local folder=$PWD/build/conda-$1
  shift
  [[ $(cat "$folder/requested.txt" 2>/dev/null) != "$*" ]] || return 0
  if ! has micromamba; then
    echo "Please install micromamba, which takes these from conda-forge: $*" >&2
    exit 1
  fi
  echo "Installing with micromamba into $folder: $*"
  rm -rf "$folder"
  micromamba create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge "$@"
  echo "$*" >"$folder/requested.txt"
}

# Unpacks Debian's musl for any architecture into build/musl-ARCHITECTURE, and leaves the system's
# own lists of packages alone.
download_musl() (
  local folder=$PWD/build/musl-$1
  [[ ! -e $folder/libc.so ]] || return 0
  echo "Downloading with apt-get into $folder: musl"
  mkdir -p "$folder/lists/partial" && cd "$folder"
  local apt=(apt-get -qq -o "APT::Architecture=$1" -o "APT::Architectures=$1" -o APT::Sandbox::User=
    -o "Dir::State::Lists=$folder/lists" -o Dir::State::status=/dev/null -o "Dir::Cache=$folder")
  "${apt[@]}" update
  "${apt[@]}" download musl
  dpkg-deb --extract musl_*.deb unpacked
  cp "$(find unpacked -name libc.so)" libc.so
)

# For the tests of tasks: MediaPipe's models and Ultralytics' photos, which stay in their wheels, and
# today's MediaPipe as the reference.
download_samples() {
  local folder=build/samples pip=(build/venv/bin/pip --quiet --disable-pip-version-check)
  [[ ! -d $folder/reference ]] || return 0
  echo "Downloading with pip into $folder: mediapipe ultralytics trl"
  "${pip[@]}" download --no-deps --dest $folder --only-binary :all: --python-version 3.11 \
    --platform manylinux2014_x86_64 mediapipe==0.10.14 ultralytics==8.4.190 trl==1.21.0
  "${pip[@]}" install --no-deps --no-compile --target $folder/reference mediapipe==1.5.0 certifi absl-py==2.5.1
}

install_nvrtc() {
  cmp -s requirements-gpu.txt build/nvidia/requirements.txt && return
  echo "Installing with pip into build/nvidia: the packages of requirements-gpu.txt"
  build/venv/bin/pip install --quiet --disable-pip-version-check --no-deps --no-compile --upgrade \
    --target build/nvidia -r requirements-gpu.txt
  cp requirements-gpu.txt build/nvidia/requirements.txt
}

may_install=true
if [[ ${1:-} == --no-install ]]; then
  may_install=false
  shift
fi
missing=$(for job; do missing_for "$job" || exit; done)
# shellcheck disable=SC2086 # a list of words
[[ -z $missing ]] || install_packages $missing
[[ " $* " != *" test "* ]] || install_python_packages requirements-dev.txt build/venv
[[ " $* " != *" test "* ]] || download_samples
[[ " $* " != *" opencl "* ]] || install_nvrtc
[[ " $* " != *" tensorflow "* ]] ||
  install_python_packages requirements-tensorflow.txt build/venv-tensorflow --no-deps
[[ " $* " != *" torch "* ]] || install_python_packages requirements-torch.txt build/venv-torch --no-deps
[[ " $* " != *" bench "* ]] || install_python_packages requirements-bench.txt build/venv-bench
[[ " $* " != *" chat "* ]] || install_python_packages requirements-chat.txt build/venv-chat
# Only OpenVINO's C library is used, and its dependencies would bring telemetry.
[[ " $* " != *" openvino "* ]] ||
  build/venv-bench/bin/pip install --quiet --disable-pip-version-check --no-deps openvino==2026.5.1
[[ " $* " != *" dist "* ]] || install_python_packages requirements-dist.txt build/venv-dist
[[ " $* " != *" web "* ]] || install_conda_packages web emscripten=4.0.9 nodejs=24 typescript=5
# Later Pythons ask Windows something that Wine 8 cannot answer.
[[ " $* " != *" wine "* ]] || install_conda_packages windows --platform win-64 python=3.11
[[ " $* " != *" clients "* ]] || install_conda_packages python python=3.12
[[ " $* " != *" lint "* ]] || install_conda_packages lint actionlint=1.7 biome=2.4
[[ " $* " != *" dist-test "* ]] ||
  build/venv/bin/pip install --quiet --disable-pip-version-check --no-compile -r tests/dist/requirements.txt
for job; do
  [[ $job != musl-* ]] || download_musl "${job#musl-}"
done
