# shellcheck shell=bash
# For suites that make captures and the programs in them.

# shellcheck disable=SC2034
{
	KERNEL_CONTEXT=-128 USER_CONTEXT=-512 DEFERRED_CONTEXT=-640
	KERNEL_ID=00112233445566778899aabbccddeeff00112233
}

# capture LINE...: see tests/tools/make-capture.c. Adds an event unless a line describes one.
capture() {
	{
		printf '%s\n' "$@" | grep -q '^event' || echo 'event -- cycles'
		printf '%s\n' "$@"
	} | "$SYMPIPE_BUILD/tests/tools/make-capture"
}

# kernel_mapping ADDRESS: the line that puts `_text` there.
kernel_mapping() {
	echo "mmap mode=1 pid=-1 start=$1 size=0x1000000 offset=$1 -- [kernel.kallsyms]_text"
}

# program OUTPUT BUILD_ID ASSEMBLY...: links a library whose code starts at offset and address 0x1000.
program() {
	mkdir -p "$(dirname "$1")"
	printf '%s\n' .text "${@:3}" | cc -x assembler - -shared -nostdlib -o "$1" \
		-Wl,--build-id="$2",--section-start=.text=0x1000,-z,max-page-size=0x1000
}

# code NAME SIZE: assembly for a function of that many bytes.
code() {
	printf '.globl %s; .type %s, %%function; %s: .skip %s; .size %s, %s\n' "$1" "$1" "$1" "$2" "$1" "$2"
}

# resolved COLUMNS [OPTION]: those columns for cap/perf.data, with cap as its archive.
resolved() {
	perf-samples "${@:2}" cap/perf.data | sym-resolve --archive cap 2>stderr | columns "$1"
}

# Skips unless perf can record a program here. Its cache of binaries stays in the test's directory.
need_perf() {
	need_commands perf
	export HOME=$BATS_TEST_TMPDIR
	perf record -q -N -e cpu-clock -o probe.data true 2>/dev/null || skip "perf cannot record here"
}

# busy_program OUTPUT FUNCTION [CC OPTION...]: spends 0.15 s of CPU time in that function.
busy_program() {
	cc -x c - -O1 -fno-omit-frame-pointer -o "$1" "${@:3}" <<-SOURCE
		#include <time.h>
		__attribute__((noinline)) void $2(void) { for (volatile int i = 0; i < 1000000; i++); }
		int main(void) { while (clock() < CLOCKS_PER_SEC * 0.15) $2(); }
	SOURCE
}

# Outside the kernel, which on a busy machine can have more samples than the program.
hottest_name() {
	capture-report "$@" | grep -vF '[kernel.kallsyms]' | columns name,status | sed -n 1p
}
