# Shortcuts over CMake. Each target first installs the Debian packages that it lacks.
#
#   make           optimised binaries, in build/bin
#   make demo      optimises a transformer block, and shows what changed and the peak before and after
#   make plugin    the pass plugin for mlir-opt, build/lib/libTenurePlugin.so
#   make package   a .deb, a wheel and a source archive, in build/packages
#   make test      the tests of the library and the tools, on a build with assertions
#   make test-plugin   the tests of the plugin, in mlir-opt
#   make test-install  installs from those packages and from git, and uses each copy
#   make sanitize  the same tests under ASan and UBSan
#   make sanitize-threads  the tests of threads under TSan
#   make coverage  the same tests, and the lines of src/ that they miss, in build-coverage/report
#   make fuzz      the libFuzzer targets, side by side, for FUZZ_SECONDS
#   make promote-self  rebuilds tenure-opt from its own C, promoted by itself, and tests that
#   make bench     measures Tenure beside mlir-opt, and rewrites docs/performance.md
#   make lint      clang-format, clang-tidy, ruff and mypy
#   make lint-plugin   clang-tidy on the plugin, which needs MLIR's headers
#   make format    rewrites the sources in the project's layout
#   make clean     removes every build
#
# ONLY=REGEX runs just the tests whose paths match. SEEDS=FIRST-LAST picks the random programs.
# BENCH="speed growth" prints just those benchmarks, and leaves the page alone.

JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
WERROR ?= OFF
ONLY ?= .
SEEDS ?=
FUZZ_SECONDS ?= 1200
MLIR_DIR ?= $$(llvm-config-22 --prefix)/lib/cmake/mlir
BENCH ?= --page docs/performance.md

C_FILES = $(shell find include src tools tests -name '*.[ch]')
C_FILES += $(wildcard examples/library/*.c)
CXX_FILES = $(wildcard examples/library/*.cpp)
MLIR_FILES = $(shell find plugin examples/plugin tests/plugin -name build -prune -o \
	'(' -name '*.cpp' -o -name '*.h' ')' -print)
LIT = "$$(llvm-config-22 --bindir)/lit" -sv -j $(JOBS)
SUITE = --param answers=build-answers --param seeds=$(SEEDS) tests
export PATH := $(PATH):$(CURDIR)/build-ruff/bin
MAKEFLAGS += --no-print-directory

# Takes the folder, the build type, and whether it is checked and sanitized. Every setting is
# given each time, since the folder may have been configured by hand.
configure = cmake -S . -B $(1) -DCMAKE_BUILD_TYPE=$(2) -DTENURE_CHECKED=$(3) \
	-DTENURE_TESTS=$(3) -DTENURE_SANITIZE=$(4) -DTENURE_WERROR=$(WERROR) -DTENURE_PLUGIN=OFF \
	-DTENURE_PROFILE=$(if $(filter Release,$(2)),ON,OFF) \
	-DCMAKE_RULE_MESSAGES=OFF -DCMAKE_TARGET_MESSAGES=OFF --no-warn-unused-cli >/dev/null

WITH_PLUGIN = -DTENURE_PLUGIN=ON -DMLIR_DIR="$(MLIR_DIR)"

define build
@echo "Building $(1)/bin"
@$(configure)
@cmake --build $(1) --parallel $(JOBS)
endef

# Takes the folder, whether it is sanitized, and a command to run before lit.
define test
@scripts/install-packages build test
$(call build,$(1),Debug,ON,$(2))
@$(3) $(LIT) --filter '$(ONLY)' \
	--param build=$(1) --param sanitized=$(2) $(SUITE)
endef

.PHONY: all demo package test test-install sanitize sanitize-threads coverage fuzz promote-self \
	plugin test-plugin lint-plugin bench lint format clean
.NOTPARALLEL:

all:
	@scripts/install-packages build
	$(call build,build,Release,OFF,OFF)

demo: all
	@scripts/show-changes examples/transformer-block.mlir \
		build/bin/tenure-opt --tenure-pipeline=report=true
	@scripts/show-peaks examples/transformer-block.mlir block build/bin

plugin:
	@scripts/install-packages build plugin
	@echo "Building build/lib/libTenurePlugin.so"
	@$(call configure,build,Release,OFF,OFF) $(WITH_PLUGIN)
	@cmake --build build --parallel $(JOBS) --target TenurePlugin

package: all
	@scripts/install-packages package
	@scripts/package build

test-install: package
	@scripts/install-packages test test-install plugin
	@$(LIT) --filter '$(ONLY)' --param packages=build/packages --param jobs=$(JOBS) tests/install

test:
	$(call test,build-check,OFF)

test-plugin:
	@scripts/install-packages build test plugin
	@echo "Building build-check/lib"
	@$(call configure,build-check,Debug,ON,OFF) $(WITH_PLUGIN) -DCMAKE_CXX_FLAGS_DEBUG=-g1
	@cmake --build build-check --parallel $(JOBS) --target TenurePlugin ProbeDialect tenure-opt \
		checked-heap
	@$(LIT) --filter '$(ONLY)' --param build=build-check $(SUITE)/plugin

# ASan's larger frames need more than the usual stack to reach the limit on nesting.
sanitize:
	$(call test,build-sanitize,ON,ulimit -s 65536;)

sanitize-threads:
	@scripts/install-packages build test
	@echo "Building build-threads/bin"
	@$(call configure,build-threads,Debug,ON,OFF) -DTENURE_SANITIZE_THREADS=ON
	@cmake --build build-threads --parallel $(JOBS) --target tenure-opt test-threads
	@ulimit -s 65536; $(LIT) --filter ':: (threads/|unit/threads)' \
		--param build=build-threads $(SUITE)

coverage:
	@scripts/install-packages build test coverage
	@echo "Building build-coverage/bin"
	@$(call configure,build-coverage,Debug,ON,OFF) -DTENURE_COVERAGE=ON -DTENURE_INSTALL=OFF
	@cmake --build build-coverage --parallel $(JOBS)
	@find build-coverage -name '*.gcda' -delete
	@$(LIT) --filter '$(ONLY)' \
		--param build=build-coverage $(SUITE)
	@mkdir -p build-coverage/report
	@gcovr -j $(JOBS) --filter src/ --print-summary --txt build-coverage/report/lines.txt \
		--html-details build-coverage/report/index.html build-coverage

fuzz:
	@scripts/install-packages build fuzz
	@echo "Building build-fuzz/bin"
	@$(call configure,build-fuzz,Debug,ON,ON) -DCMAKE_C_COMPILER=clang-14 -DTENURE_FUZZ=ON \
		-DTENURE_TESTS=OFF
	@cmake --build build-fuzz --parallel $(JOBS)
	@scripts/fuzz build-fuzz $(FUZZ_SECONDS)

promote-self:
	@scripts/install-packages build test
	$(call build,build-check,Debug,ON,OFF)
	@scripts/promote-self build-check $(JOBS) '$(ONLY)'
	@scripts/promote-self build-check $(JOBS) '$(ONLY)' -g

bench: all
	@scripts/install-packages test
	@python3 -B bench/run.py $(BENCH)

lint:
	@scripts/install-packages build lint
	@$(call configure,build-lint,Debug,ON,OFF)
	@clang-format --dry-run --Werror $(C_FILES) $(CXX_FILES) $(MLIR_FILES)
	ruff format --check --quiet
	ruff check --quiet
	mypy
	@echo clang-tidy
	@scripts/tidy build-lint $(JOBS) $(filter %.c,$(C_FILES))
	@clang-tidy --quiet $(CXX_FILES) -- -std=c++17 -Iinclude -fno-caret-diagnostics

# The plugin is checked as it is built, in one piece, so that MLIR's headers are read once.
lint-plugin:
	@scripts/install-packages build lint plugin
	@$(call configure,build-lint,Debug,ON,OFF) $(WITH_PLUGIN) -DCMAKE_CXX_FLAGS=-std=c++17
	@scripts/tidy build-lint $(JOBS) plugin/Plugin.cpp build-lint/plugin/CMakeFiles/*/Unity/*.cxx

format:
	@scripts/install-packages build lint
	@clang-format -i $(C_FILES) $(CXX_FILES) $(MLIR_FILES)
	@ruff format --quiet

clean:
	rm -rf build build-check build-sanitize build-threads build-coverage build-fuzz build-lint \
		build-answers build-ruff .mypy_cache .ruff_cache
