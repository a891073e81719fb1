# A thin layer over CMake. CONTRIBUTING.md describes the targets.

BUILD ?= build
BUILD_TYPE ?= Release
CMAKE_FLAGS ?=
JOBS ?= $(shell getconf _NPROCESSORS_ONLN 2>/dev/null || echo 2)
PYTHON ?= python3

GENERATOR := $(if $(shell command -v ninja),-G Ninja)
CONFIGURE = cmake -S . -B $(BUILD) $(if $(wildcard $(BUILD)/CMakeCache.txt),,$(GENERATOR)) \
	-DCMAKE_BUILD_TYPE=$(BUILD_TYPE) --log-level=WARNING $(CMAKE_FLAGS)
COMPILE = cmake --build $(BUILD) --parallel $(JOBS)
MAKEFLAGS += --no-print-directory

.PHONY: all test dev clean

all:
	@$(CONFIGURE)
	@$(COMPILE)

test:
	@$(CONFIGURE) -DSPVKIT_BUILD_TESTS=ON
	@$(COMPILE)
	cd $(BUILD) && ctest --parallel $(JOBS) --output-on-failure $(CTEST_FLAGS)

# Configures a build for working on spvkit: quick to compile, with every check on.
dev: BUILD_TYPE = Quick
dev:
	@$(CONFIGURE) -DSPVKIT_BUILD_TESTS=ON -DSPVKIT_WERROR=ON -DSPVKIT_DEBUG_CHECKS=ON

clean:
	rm -rf $(BUILD)
