# A thin layer over CMake. CONTRIBUTING.md describes the targets.

BUILD ?= build
CMAKE_FLAGS ?=
JOBS ?= $(shell getconf _NPROCESSORS_ONLN 2>/dev/null || echo 2)
PYTHON ?= python3
PREFIX ?= /usr/local
KHRONOS_LINKS ?= OFF

GENERATOR := $(if $(shell command -v ninja),-G Ninja)
CONFIGURE = cmake -S . -B $(BUILD) $(if $(wildcard $(BUILD)/CMakeCache.txt),,$(GENERATOR)) \
	$(if $(BUILD_TYPE),-DCMAKE_BUILD_TYPE=$(BUILD_TYPE)) --log-level=WARNING $(CMAKE_FLAGS)
COMPILE = cmake --build $(BUILD) --parallel $(JOBS)
MAKEFLAGS += --no-print-directory

.PHONY: all install package tools test dev clean
.PHONY: bench-build bench bench-growth bench-processes bench-instructions

all:
	@$(CONFIGURE)
	@$(COMPILE)

install:
	@$(CONFIGURE) -DSPVKIT_KHRONOS_LINKS=$(KHRONOS_LINKS)
	@$(COMPILE)
	cmake --install $(BUILD) --prefix "$(PREFIX)"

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
bench-build bench bench-growth bench-processes bench-instructions: BUILD = build-bench
CORPUS ?= $(BUILD)/shaders

bench-build: tools
	@$(CONFIGURE) -DSPVKIT_BUILD_TESTS=ON -DSPVKIT_PREFIX_SYMBOLS=OFF
	@$(COMPILE) --target spvkit shaders bench_measure bench_nothing

bench: bench-build
	@$(COMPILE) --target bench_compare
	@$(BUILD)/bench_compare $(BENCH_FLAGS) $(CORPUS)

bench-growth: bench-build
	@$(PYTHON) bench/growth.py $(BUILD) $(BENCH_FLAGS)

bench-processes: bench-build
	@$(PYTHON) bench/processes.py $(BUILD) $(CORPUS) $(BENCH_FLAGS)

bench-instructions: bench-build
	@$(PYTHON) bench/instructions.py $(BUILD) $(CORPUS)

clean:
	rm -rf $(BUILD) build-bench
