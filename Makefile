# A thin layer over CMake. CONTRIBUTING.md and docs/install.md describe the targets.

BUILD ?= build
CMAKE_FLAGS ?=
JOBS ?= $(shell getconf _NPROCESSORS_ONLN 2>/dev/null || echo 2)
PYTHON ?= python3
PREFIX ?= /usr/local

GENERATOR := $(if $(shell command -v ninja),-G Ninja)
CONFIGURE = cmake -S . -B $(BUILD) $(if $(wildcard $(BUILD)/CMakeCache.txt),,$(GENERATOR)) \
	$(if $(BUILD_TYPE),-DCMAKE_BUILD_TYPE=$(BUILD_TYPE)) --log-level=WARNING \
	$(if $(KHRONOS_LINKS),-DSPVKIT_KHRONOS_LINKS=$(KHRONOS_LINKS)) $(CMAKE_FLAGS)
COMPILE = cmake --build $(BUILD) --parallel $(JOBS)
MAKEFLAGS += --no-print-directory

.PHONY: all demo install spirv-tools install-spirv-tools package tools test dev clean soak fuzz
.PHONY: bench-build bench bench-growth bench-processes bench-instructions bench-glslc
.PHONY: bench-gpu bench-gpu-pipeline bench-python

all:
	@$(CONFIGURE)
	@$(COMPILE)

demo: all
	@sh examples/demo/run.sh $(BUILD)

install: all
	cmake --install $(BUILD) --prefix "$(PREFIX)"

# The libraries that stand in for SPIRV-Tools'; see docs/spirv-tools.md.
spirv-tools:
	@$(CONFIGURE) -DSPVKIT_SPIRV_TOOLS=ON \
		$(if $(HEADERS),"-DSPVKIT_SPIRV_TOOLS_INCLUDE_DIR=$(abspath $(HEADERS))")
	@$(COMPILE) --target spvkit_spirv_tools

install-spirv-tools: spirv-tools
	cmake "-DPREFIX=$(PREFIX)" -DREPLACE=$(REPLACE) -P $(BUILD)/spirv-tools/install.cmake

package: all
	cd $(BUILD) && cpack

tools:
	@$(PYTHON) tools/fetch_tools.py

test: tools
	@$(CONFIGURE) -DSPVKIT_BUILD_TESTS=ON
	@$(COMPILE)
	cd $(BUILD) && ctest --parallel $(JOBS) --output-on-failure $(CTEST_FLAGS)

# Configures a build for working on spvkit: quick to compile, with every check on.
dev: BUILD_TYPE = Quick
dev: tools
	@$(CONFIGURE) -DSPVKIT_BUILD_TESTS=ON -DSPVKIT_WERROR=ON -DSPVKIT_DEBUG_CHECKS=ON

# Benchmarks have a build folder of their own, so that they never measure a build with checks on.
bench-build bench bench-growth bench-processes bench-instructions bench-glslc: BUILD = build-bench
bench-gpu bench-gpu-pipeline bench-python: BUILD = build-bench
CORPUS ?= $(BUILD)/shaders

bench-build: tools
	@$(CONFIGURE) -DSPVKIT_BUILD_TESTS=ON -DSPVKIT_PREFIX_SYMBOLS=OFF
	@$(COMPILE) --target spvkit shaders bench_measure bench_nothing bench_replace

bench: bench-build
	@$(COMPILE) --target bench_compare
	@$(BUILD)/bench_compare $(BENCH_FLAGS) $(CORPUS)

bench-gpu: bench-build
	@$(COMPILE) --target bench_gpu_compile
	@$(PYTHON) bench/gpu/optimizer.py $(BUILD) $(CORPUS) $(BENCH_FLAGS)
	@$(PYTHON) bench/gpu/dxil.py $(BUILD) $(if $(filter file,$(origin CORPUS)),tests/hlsl,$(CORPUS))

bench-gpu-pipeline: bench-build
	@$(COMPILE) --target bench_gpu_compile
	@$(PYTHON) bench/gpu/pipeline.py $(BUILD) $(CORPUS) $(BENCH_FLAGS)

bench-growth: bench-build
	@$(PYTHON) bench/growth.py $(BUILD) $(BENCH_FLAGS)

bench-processes: bench-build
	@$(PYTHON) bench/processes.py $(BUILD) $(CORPUS) $(BENCH_FLAGS)

bench-instructions: bench-build
	@$(PYTHON) bench/instructions.py $(BUILD) $(CORPUS) $(BENCH_FLAGS)

bench-python: bench-build
	@$(COMPILE) --target bench_optimize
	@$(PYTHON) tools/fetch_tools.py python
	@.tools/python/bin/python -m pip install --quiet --no-index --no-build-isolation --no-deps \
		--upgrade --target $(BUILD)/python -C build-dir=$(BUILD)/wheel .
	@PYTHONPATH=$(BUILD)/python .tools/python/bin/python bench/from_python.py $(BUILD) $(CORPUS) $(BENCH_FLAGS)

bench-glslc: bench-build
	@$(COMPILE) --target spvkit_spirv_tools
	@$(PYTHON) bench/glslc.py $(BUILD) $(or $(SOURCES),tests/shaders) $(BENCH_FLAGS)

# Random programs and pipelines, until stopped or for SOAK_FLAGS='--count N'.
soak: tools
	@$(CONFIGURE) -DSPVKIT_BUILD_TESTS=ON
	@$(COMPILE) --target spvkit interpreter
	@SPVKIT_BUILD=$(abspath $(BUILD)) PYTHONPATH=tests $(PYTHON) tests/random/soak.py $(SOAK_FLAGS)

# Each target of tests/fuzz in turn. What it learns and what it finds stay in the build folder.
FUZZ ?= $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_SECONDS ?= 900
FUZZ_CC ?= clang
fuzz: BUILD = build-fuzz
fuzz: BUILD_TYPE = Quick
fuzz: tools
	@CC=$(FUZZ_CC) $(CONFIGURE) -DSPVKIT_BUILD_TESTS=ON \
		-DSPVKIT_SANITIZE=address,undefined,fuzzer-no-link \
		-DCMAKE_C_FLAGS=-fno-sanitize-coverage=trace-cmp,stack-depth
	@$(COMPILE) --target spvkit shaders $(addprefix fuzz_,$(FUZZ))
	@set -e; for name in $(FUZZ); do \
		SPVKIT_BUILD=$(BUILD) PYTHONPATH=tests \
			$(PYTHON) tests/fuzz/seeds.py $$name $(BUILD)/corpus/$$name; \
		$(BUILD)/fuzz_$$name $(BUILD)/corpus/$$name -artifact_prefix=$(BUILD)/$$name- \
			-max_total_time=$(FUZZ_SECONDS) -max_len=16384 -timeout=10 \
			-entropic_scale_per_exec_time=1 $(FUZZ_FLAGS); \
	done
ifneq ($(filter binary,$(FUZZ)),)
	@SPVKIT_BUILD=$(BUILD) PYTHONPATH=tests \
		$(PYTHON) tests/fuzz/stays_valid.py $(BUILD)/corpus
endif

clean:
	rm -rf $(BUILD) build-*/
