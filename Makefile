VERSION := 0.1.0
PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g

WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
LANGUAGE := -std=gnu11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DSYMPIPE_VERSION='"$(VERSION)"' \
	-iquote lib -iquote arch -iquote bin
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) -pthread -ffunction-sections -fdata-sections $(CPPFLAGS) $(CFLAGS)
# Each command keeps only the code and the libraries that it calls.
LINK = $(CC) -pthread $(CFLAGS) $(LDFLAGS) -Wl,--as-needed -Wl,--gc-sections
CORE_LIBS := -ldw -lelf -lzstd -lz -ldeflate -llzma -llz4 -lbz2 -llzo2 -lm
# libbfd has a slower copy of the demanglers, so libiberty comes first.
ANALYSIS_LIBS := -liberty -lopcodes-multiarch -lbfd-multiarch -larchive

# The analysing side is archived apart, so that a recording machine needs none of its libraries.
ANALYSIS_SOURCES := $(wildcard lib/demangle/*.c lib/disasm/*.c lib/annotate/*.c lib/unpack/*.c)
CORE_SOURCES := $(filter-out $(ANALYSIS_SOURCES),$(wildcard lib/*/*.c arch/*.c bin/common/*.c))
CORE := $(BUILD)/libcore.a
ANALYSIS := $(BUILD)/libanalysis.a

FILTERS := $(patsubst bin/%.c,$(BUILD)/bin/%,$(wildcard bin/*.c))
PIPELINES := $(patsubst pipelines/%,$(BUILD)/bin/%,$(filter-out %.bash,$(wildcard pipelines/*)))
COMMANDS := $(FILTERS) $(PIPELINES)
RECORDER_FILTERS := $(addprefix $(BUILD)/bin/,capture-collect perf-samples)
RECORDER := $(RECORDER_FILTERS) $(BUILD)/bin/capture-pack
TEST_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/property/*.c tests/tools/*.c))
FUZZ_SOURCES := $(filter-out tests/fuzz/replay.c,$(wildcard tests/fuzz/*.c))
FUZZ_TARGETS := $(patsubst %.c,$(BUILD)/%,$(FUZZ_SOURCES))
C_FILES := $(wildcard lib/*/*.[ch] arch/*.[ch] bin/*.c bin/common/*.[ch] tests/*/*.[ch] examples/*/*.[ch])
FORMATTED_FILES := $(C_FILES) $(wildcard tests/unwind/programs/*.c tests/unwind/programs/*.cc)
SHELL_FILES := $(wildcard .ci/run pipelines/* scripts/* tests/*.bats tests/*.bash tests/bench/run \
	tests/bench/*.bash tests/unwind/*.bash tests/unwind/record-guest examples/*.sh examples/*/*.sh)

.PHONY: all recorder deps libraries recorder-libraries test test-browser test-sanitized test-threads \
	threaded-suites \
	fuzz lint lint-format lint-shell lint-scripts lint-docs lint-warnings format objects bench \
	pipeline-demo install install-recorder uninstall dist deb clean
.DELETE_ON_ERROR:
.SECONDARY:

all: $(COMMANDS)
recorder: $(RECORDER)

# Set-up. With `deps` among the goals, everything waits for it.

GOALS := $(or $(filter-out deps,$(MAKECMDGOALS)),all)
DEPS := $(filter deps,$(MAKECMDGOALS))

deps:
	@scripts/deps install $(GOALS)
recorder-libraries: $(DEPS)
	@CC='$(CC) $(CPPFLAGS)' scripts/deps check recorder
libraries: $(DEPS)
	@CC='$(CC) $(CPPFLAGS)' scripts/deps check all

# Building.

$(BUILD)/obj/%.o: %.c Makefile | recorder-libraries
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(COMPILE) -MMD -MP -c -o $@ $<

# These are called only where the processor has the instructions; see lib/base/scan.h.
$(BUILD)/obj/%_wide.o: LANGUAGE += \
	$(if $(filter x86_64%,$(shell $(CC) -dumpmachine)),-DSCAN_WIDE -mavx2 -mbmi -mpopcnt)

# The compiler does not list what .incbin embeds.
$(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard lib/flame/*.c lib/report/*.c)): $(wildcard lib/*/*.css lib/*/*.js)

$(ANALYSIS_SOURCES:%.c=$(BUILD)/obj/%.o): | libraries
$(CORE): $(CORE_SOURCES:%.c=$(BUILD)/obj/%.o)
$(ANALYSIS): $(ANALYSIS_SOURCES:%.c=$(BUILD)/obj/%.o)
$(CORE) $(ANALYSIS):
	@mkdir -p $(@D)
	@rm -f $@
	@$(AR) qcs $@ $^

$(RECORDER_FILTERS): $(BUILD)/bin/%: $(BUILD)/obj/bin/%.o $(CORE)
	@mkdir -p $(@D)
	@$(LINK) -o $@ $^ $(CORE_LIBS)

$(filter-out $(RECORDER_FILTERS),$(FILTERS)): $(BUILD)/bin/%: $(BUILD)/obj/bin/%.o $(ANALYSIS) $(CORE)
	@mkdir -p $(@D)
	@$(LINK) -o $@ $^ $(ANALYSIS_LIBS) $(CORE_LIBS)

# A pipeline is installed as one file, with what pipelines share in place of the line that sources it.
$(PIPELINES): $(BUILD)/bin/%: pipelines/% pipelines/common.bash Makefile
	@mkdir -p $(@D)
	@sed -e '/^source .*common\.bash/{r pipelines/common.bash' -e 'd;}' $< | sed 's/@VERSION@/$(VERSION)/' >$@
	@chmod +x $@

$(TEST_PROGRAMS): $(BUILD)/%: $(BUILD)/obj/%.o $(ANALYSIS) $(CORE)
	@mkdir -p $(@D)
	@$(LINK) -o $@ $^ $(ANALYSIS_LIBS) $(CORE_LIBS)

# Without libFuzzer, a fuzz target replays the files it is given.
FUZZ_MAIN ?= $(BUILD)/obj/tests/fuzz/replay.o
$(FUZZ_TARGETS): $(BUILD)/%: $(BUILD)/obj/%.o $(filter %.o,$(FUZZ_MAIN)) $(ANALYSIS) $(CORE)
	@mkdir -p $(@D)
	@$(LINK) $(filter-out %.o,$(FUZZ_MAIN)) -o $@ $^ $(ANALYSIS_LIBS) $(CORE_LIBS)

-include $(patsubst %.c,$(BUILD)/obj/%.d,$(filter %.c,$(C_FILES)))

# Testing.

WITH_COMMANDS = PATH='$(abspath $(BUILD))/bin':"$$PATH" SYMPIPE_BUILD='$(abspath $(BUILD))'
SUITES ?= tests
BATS = $(WITH_COMMANDS) bats --formatter tap --print-output-on-failure $(BATS_FLAGS)
SANITIZERS := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all

pipeline-demo: all
	@$(WITH_COMMANDS) examples/demo.sh

test: all $(TEST_PROGRAMS) $(FUZZ_TARGETS)
	@$(BATS) --filter-tags '!browser' $(SUITES)

test-browser: all $(TEST_PROGRAMS)
	@$(BATS) --filter-tags browser $(SUITES)

test-sanitized: $(DEPS)
	@SYMPIPE_SANITIZED=1 $(MAKE) --no-print-directory BUILD=$(BUILD)/asan CFLAGS='$(SANITIZERS)' test

test-threads: $(DEPS)
	@SYMPIPE_SANITIZED=1 $(MAKE) --no-print-directory BUILD=$(BUILD)/tsan CC=clang \
		CFLAGS='-O1 -g -fsanitize=thread' BATS='$$(WITH_COMMANDS) setarch -R bats --formatter tap' \
		SUITES='--filter-tags threads tests' threaded-suites

threaded-suites: all $(TEST_PROGRAMS)
	@$(BATS) $(SUITES)

# make fuzz TARGET=table SECONDS=300
SECONDS ?= 300
fuzz: $(DEPS)
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/fuzz CC=clang FUZZ_MAIN=-fsanitize=fuzzer \
		CFLAGS='$(SANITIZERS) -fsanitize=fuzzer-no-link' $(BUILD)/fuzz/tests/fuzz/$(TARGET)
	@mkdir -p $(BUILD)/fuzz/corpus/$(TARGET)
	$(BUILD)/fuzz/tests/fuzz/$(TARGET) -max_total_time=$(SECONDS) -timeout=10 -close_fd_mask=1 \
		-artifact_prefix=$(BUILD)/fuzz/$(TARGET)- $(BUILD)/fuzz/corpus/$(TARGET) tests/fuzz/corpus/$(TARGET)

bench: all $(TEST_PROGRAMS)
	@$(WITH_COMMANDS) tests/bench/run $(JOBS)

# Linting.

TIDY_STAMPS := $(patsubst %,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))

lint: lint-format lint-shell lint-scripts lint-docs lint-warnings $(TIDY_STAMPS)
lint-format: $(DEPS)
	@clang-format --dry-run --Werror $(FORMATTED_FILES)
lint-shell: $(DEPS)
	@shellcheck --external-sources --source-path=SCRIPTDIR $(SHELL_FILES)
lint-scripts: $(DEPS)
	@tsc --project tsconfig.json
	@node --check tests/bench/load.js
	@pyflakes3 tests/unwind/programs/*.py
	@rustfmt --check tests/unwind/programs/*.rs
	@MAKEFLAGS= rustc -D warnings --emit=metadata --out-dir $(BUILD)/rust tests/unwind/programs/*.rs
lint-docs: $(DEPS)
	mandoc -T lint -W warning docs/*.[1-9]
lint-warnings: $(DEPS)
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/gcc CC=gcc CFLAGS='-O2 -Werror' objects
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/clang CC=clang CFLAGS='-O0 -Werror' objects
objects: $(patsubst %.c,$(BUILD)/obj/%.o,$(filter-out examples/%,$(filter %.c,$(C_FILES))))
$(BUILD)/obj/examples/demo/%.o: WARNINGS := -w
$(BUILD)/tidy/%.c.ok: %.c .clang-tidy $(BUILD)/obj/%.o
	@echo "  TIDY $<"
	@clang-tidy --quiet $< -- $(LANGUAGE) 2>/dev/null
	@mkdir -p $(@D) && touch $@
format:
	@clang-format -i $(FORMATTED_FILES)

# Installing.

BIN_DIR = $(DESTDIR)$(PREFIX)/bin
MAN_DIR = $(DESTDIR)$(PREFIX)/share/man
COMPLETION_DIR = $(DESTDIR)$(PREFIX)/share/bash-completion/completions

install: $(COMMANDS)
install-recorder: $(RECORDER)
install install-recorder:
	install -d '$(BIN_DIR)' '$(MAN_DIR)/man1' '$(MAN_DIR)/man7' '$(COMPLETION_DIR)'
	install -m 755 $^ '$(BIN_DIR)'
	install -m 644 $(patsubst %,docs/%.1,$(notdir $^)) '$(MAN_DIR)/man1'
	install -m 644 docs/sympipe.7 '$(MAN_DIR)/man7'
	for name in $(notdir $^); do install -m 644 scripts/completion.bash '$(COMPLETION_DIR)'/$$name; done

uninstall:
	for name in $(notdir $(COMMANDS)); do \
		rm -f '$(BIN_DIR)'/$$name '$(MAN_DIR)'/man1/$$name.1 '$(COMPLETION_DIR)'/$$name; done
	rm -f '$(MAN_DIR)/man7/sympipe.7'

dist: $(DEPS)
	@mkdir -p $(BUILD)
	git archive --prefix=sympipe-$(VERSION)/ -o $(BUILD)/sympipe-$(VERSION).tar.gz HEAD

deb: all
	@MAKE='$(MAKE)' scripts/make-deb $(VERSION) $(BUILD)

clean:
	rm -rf $(BUILD)
