# Short commands over CMake. CMAKE_FLAGS goes to the configure step, as in
#   make CMAKE_FLAGS=-DREDPOLL_WERROR=ON

JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
PRODUCTS := redpoll redpoll_tasks redpoll_python redpoll_static tensorflowlite_c redpoll_plugin redpoll_ops redpoll_cli digits
PREFIX ?= /usr/local
PEERS ?= litert
ROUNDS ?= 3
# Each worker imports TensorFlow, which takes seconds and most of a gigabyte.
TENSORFLOW_JOBS ?= 2
FUZZ_OPTIONS := -DCMAKE_C_COMPILER=clang -DREDPOLL_TESTS=ON -DREDPOLL_FUZZ=ON
ISAS ?= avx2 neon neondot
SLIM_OPTIONS = -DREDPOLL_TASKS=OFF -DREDPOLL_OPERATORS="$(CURDIR)/build/operators.def" -DCMAKE_SHARED_LINKER_FLAGS=-s \
               -DREDPOLL_ISAS="$$(echo $(ISAS) | tr ' ' ';')"
MAKEFLAGS += --no-print-directory
export JOBS

# $(call build,FOLDER,CMAKE OPTIONS,TARGETS)
build = cmake -B $1 --log-level=WARNING $2 $(CMAKE_FLAGS) && \
        cmake --build $1 --parallel $(JOBS) --target $3

# $(call if_target,PATTERNS,TEXT) gives the text if TARGETS is empty or has one of those.
if_target = $(if $(TARGETS),$(if $(filter $1,$(TARGETS)),$2),$2)

# $(call cross_build,TOOLCHAIN,TARGETS)
cross_build = $(call build,build/$1,-DREDPOLL_TESTS=ON -DREDPOLL_TASKS=OFF --no-warn-unused-cli \
                                    -DCMAKE_TOOLCHAIN_FILE=tests/arm/$1.cmake,$2)

.PHONY: photo dist test-dist
.PHONY: all install slim demo test test-gpu gpu-report test-tensorflow test-arm test-embedding test-clients
.PHONY: test-abi store-abi sanitize sanitize-threads fuzz fuzz-coverage stress lint torch-models bench
.PHONY: test-torch-models bench-torch-models chat-models test-chat bench-chat docs clean
.NOTPARALLEL:

# Without the media libraries, the command is still built, and takes only arrays and text.
all:
	@scripts/require.sh build
	@scripts/require.sh media || true
	@$(call build,build,,$(PRODUCTS))

install: all
	cmake --install build --prefix "$(PREFIX)"

# Libraries for only some models and instruction sets: make slim MODELS="a.tflite b.tflite" ISAS=sse4
slim:
	@scripts/require.sh --no-install build
	@$(call build,build,,operator_list)
	build/operator_list $(MODELS) > build/operators.def
	@$(call build,build/slim,$(SLIM_OPTIONS),redpoll redpoll_static tensorflowlite_c)

# The release files, in build/dist: make dist TARGETS="manylinux-x86_64 wasm"; see docs/install.md.
dist:
	@scripts/require.sh build dist $(call if_target,wasm,web)
	@PATH="$(CURDIR)/build/venv-dist/bin:$$PATH" PYTHONPATH=tools python -m dist $(DIST_FLAGS) $(TARGETS)

test-dist:
	@scripts/require.sh build test dist-test $(call if_target,wasm,browser) \
	   $(call if_target,windows%,wine) $(call if_target,%aarch64 %armv7,arm) \
	   $(call if_target,musllinux-x86_64,musl-amd64) $(call if_target,musllinux-aarch64,musl-arm64)
	@$(call build,build,,$(PRODUCTS))
	@$(MAKE) dist DIST_FLAGS=--with-tests
	@scripts/test_dist.sh $(TARGETS)

# Runs a model on a photo: make photo MODEL=a.tflite PHOTO=b.jpg LABELS=c.txt, by default with samples.
SAMPLES := build/photo
photo: $(if $(and $(MODEL),$(PHOTO)),,$(SAMPLES)/resnet18.tflite)
	@scripts/require.sh build media
	@$(call build,build,,redpoll_cli)
	build/redpoll run "$(or $(MODEL),$(SAMPLES)/resnet18.tflite)" "$(or $(PHOTO),$(SAMPLES)/photo.jpg)" \
	  $(if $(LABELS),--labels "$(LABELS)",$(if $(MODEL),,--labels $(SAMPLES)/labels.txt))

$(SAMPLES)/resnet18.tflite:
	@scripts/require.sh bench
	build/venv-bench/bin/python examples/photo/prepare.py $(SAMPLES)

demo:
	@scripts/require.sh build
	@$(call build,build,,digits)
	build/digits examples/digits/digits_int8.tflite examples/digits/held_out.txt

test:
	@scripts/require.sh build test
	@$(call build,build,-DREDPOLL_TESTS=ON,all)
	@scripts/test.sh build

test-gpu:
	@scripts/require.sh build test opencl
	@$(call build,build,-DREDPOLL_TESTS=ON,$(PRODUCTS) opencl_spy cuda_double)
	@scripts/test_gpu.sh build

# For a machine with a GPU: make gpu-report MODELS="a.tflite b.tflite"; see docs/gpu.md.
gpu-report: build/gpu-kit
	@$(call build,build/report,-DREDPOLL_TASKS=OFF -DREDPOLL_ISAS="avx2;neon;neondot",redpoll)
	@REDPOLL_BUILD=build/report PYTHONPATH="$(CURDIR)/build/gpu-kit" python3 -B tests/gpu/report.py \
	  $(REPORT_FLAGS) $(or $(MODELS),examples/digits/digits_int8.tflite)

build/gpu-kit:
	@scripts/gpu_kit.sh

test-tensorflow:
	@scripts/require.sh build test tensorflow
	@$(call build,build,-DREDPOLL_TESTS=ON,all)
	REDPOLL_FUZZ_SEEDS=$(CURDIR)/build/fuzz-seeds \
	  build/venv-tensorflow/bin/pytest -q --capture=sys --numprocesses $(TENSORFLOW_JOBS) tests/tensorflow

test-arm:
	@scripts/require.sh build test arm
	@$(call build,build,,redpoll)
	@$(call cross_build,aarch64,kernel_checker model_server redpoll_ops)
	@$(call cross_build,armhf,kernel_checker model_server)
	@scripts/test_arm.sh build

test-embedding:
	@scripts/require.sh build test clang
	@$(call build,build,,$(PRODUCTS) operator_list)
	build/venv/bin/pytest -q tests/embedding

# make test-clients CLIENTS=quick leaves out those that take gigabytes, and builds no wheel of Redpoll.
test-clients:
	@scripts/require.sh build test clients
	@$(call build,build,,$(PRODUCTS))
	@$(MAKE) dist TARGETS="$(if $(CLIENTS),,manylinux-x86_64) stand-ins"
	@scripts/test_clients.sh $(CLIENTS)

sanitize:
	@scripts/require.sh build test
	@$(call build,build/asan,-DREDPOLL_TESTS=ON -DREDPOLL_SANITIZE=ON,all)
	@scripts/test.sh build/asan

sanitize-threads:
	@scripts/require.sh build test
	@$(call build,build/tsan,-DREDPOLL_TESTS=ON -DREDPOLL_SANITIZE_THREADS=ON,test_concurrency)
	REDPOLL_CPUS=8 build/tsan/tests/c/test_concurrency examples/digits/digits_int8.tflite $(wildcard $(MODELS))

# A short, seeded round; or, with SECONDS=1200, that long for each of FUZZERS, by default all.
fuzz:
	@scripts/require.sh build test fuzz
	@[ -d build/fuzz-seeds ] || { $(call build,build,-DREDPOLL_TESTS=ON,all); }
	@$(call build,build/fuzz,$(FUZZ_OPTIONS) -DREDPOLL_SANITIZE=ON,fuzzers)
	@scripts/fuzz.sh $(if $(SECONDS),run $(SECONDS) $(FUZZERS),round)

fuzz-coverage:
	@scripts/require.sh build test fuzz
	@[ -d build/fuzz-seeds ] || { $(call build,build,-DREDPOLL_TESTS=ON,all); }
	@$(call build,build/fuzz-coverage,$(FUZZ_OPTIONS) \
	   -DCMAKE_C_FLAGS="-fprofile-instr-generate -fcoverage-mapping" -DCMAKE_C_FLAGS_RELEASE=-O1,fuzzers)
	@scripts/fuzz.sh coverage

stress:
	@scripts/require.sh build test
	@$(call build,build,,redpoll)
	@scripts/stress.sh $(MODELS)

test-abi store-abi:
	@scripts/require.sh build test abi
	@$(call build,build,-DREDPOLL_TESTS=ON,redpoll redpoll_tasks tensorflowlite_c)
	@scripts/abi.sh $(if $(filter test-abi,$@),check,store) build

torch-models:
	@scripts/torch_models.sh $(MODELS)

test-torch-models: torch-models
	@$(call build,build,,$(PRODUCTS))
	@scripts/test_torch_models.sh

bench-torch-models: torch-models
	@$(call build,build,,$(PRODUCTS) read_bandwidth)
	@scripts/bench_torch_models.sh

chat-models:
	@scripts/require.sh torch
	PYTHONPATH=tools build/venv-torch/bin/python -B -m torch_models.bundles build/bundles \
	  smollm2 smollm2_int4 smollm2_float

test-chat: chat-models
	@scripts/require.sh build test chat opencl
	@$(call build,build,,$(PRODUCTS))
	build/venv/bin/pytest -q tests/chat

# make bench-chat BENCH_FLAGS="--llama-bench PROGRAM"
bench-chat: chat-models
	@scripts/require.sh build chat
	@$(call build,build,,redpoll_cli)
	build/venv-chat/bin/python bench/chat.py build/bundles $(BENCH_FLAGS)

lint:
	@scripts/require.sh build test lint dist
	@cmake -B build --log-level=WARNING -DREDPOLL_TESTS=ON $(CMAKE_FLAGS)
	@scripts/lint.sh build

# make bench MODELS="resnet50_int8 my_folder" PEERS="litert openvino"; see docs/performance.md.
bench:
	@scripts/require.sh build bench $(filter openvino,$(PEERS))
	@$(call build,build,,redpoll tensorflowlite_c redpoll_cli core_limit)
	build/venv-bench/bin/python bench/run.py $(MODELS) --peers $(PEERS) --rounds $(ROUNDS) $(BENCH_FLAGS)

docs:
	@scripts/require.sh --no-install build
	@$(call build,build,,operator_table)
	build/operator_table > build/operators.md
	mv build/operators.md docs/operators.md

clean:
	rm -rf build
