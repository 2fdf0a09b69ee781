#!/usr/bin/env bats
load common

STRICT=(-std=c99 -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wmissing-prototypes -Werror -O2)

# build BODY: ./program from table.c and a main with that body.
build() {
	cat >main.c <<-EOF
		#include "table.c"
		#include <stdio.h>
		#include <stdlib.h>
		int main(int argc, char **argv) { (void)argc; (void)argv; $1;
		return 0; }
	EOF
	"${2:-gcc}" "${STRICT[@]}" main.c -o program
}

# look_up ADDRESS... < TABLE: what the emitted function says of each.
look_up() {
	ksym-fold --emit c >table.c
	build 'while (*++argv) {
		uint64_t offset = 0;
		const char *name = ksym_lookup(strtoull(*argv, NULL, 16), &offset);
		printf("%s+%d ", name ? name : "none", (int)offset);
	}'
	./program "$@"
}

awkward_names() {
	table name 'a*/b' '*/b' 'c/*d' '/*d' 'e??/' '??/' 'f??=' 'say "x"' '"x"x' "g\\\\" "\\\\" 'h\n' '\n' \
		1 '\x017' '\xff\xfe' 'é' "$(printf '%05000d' 0)"
	printf 'byte\\x%02x7\n' {1..255}
}

check_awkward_names() {
	awkward_names | ksym-fold --emit c --blob blob >table.c
	build 'fwrite(ksym_strings, 1, sizeof(ksym_strings) - 1, stdout);
		for (size_t i = 0; i < ksym_row_count; i++) { fprintf(stderr, "%u\n", ksym_offsets[i]); }' "$1"
	./program 2>offsets | cmp - blob
	awkward_names | ksym-fold | columns str_offset | cmp - offsets

	for rows in '' addr\|name 'addr|name|idle 10|a|1' 'addr|name 0|low ffffffffffffffff|high'; do
		# shellcheck disable=SC2086
		table $rows | ksym-fold --emit c >table.c
		"$1" "${STRICT[@]}" -ffreestanding -fno-pic -fno-stack-protector -c table.c
		assert_equal "$(nm -u table.o)" ''
	done
}

@test "each entry has its offset, and lists what folded into it" {
	run ksym-fold --emit c <(printf '%s\n' bar foobar zzz ar bar zzz)
	assert_line '/* offset=0 */ "foobar\000" /* also: bar, ar */'
	assert_line '/* offset=7 */ "zzz\000"'
}

@test "gcc compiles any bytes without a warning, to exactly the blob" {
	check_awkward_names gcc
}

@test "so does clang" {
	need_commands clang
	check_awkward_names clang
}

@test "a digit may follow the NUL within a record" {
	table 'a|b' 'x|12' | ksym-fold --emit c --join --column a --column b >table.c
	build 'puts(&ksym_strings[ksym_offsets[0] + 2])'
	assert_equal "$(./program)" 12
}

@test "several offsets form an array by row and column, under the chosen prefix" {
	table 'addr|a|b' '20|xy|z' '10|z|y' | ksym-fold --emit c --prefix my --column a --column b >table.c
	build 'printf("%s %s", &my_strings[my_offsets[1][1]], my_lookup(0x20, NULL))'
	assert_equal "$(./program)" 'y xy'
}

@test "an address is named only within a symbol" {
	run look_up ff 100 107 108 200 2ff 300 301 < <(table 'addr|size|name' '300||last' '200||open' '100|8|sized' '||undefined' '108|4|')
	assert_output 'none+0 sized+0 sized+7 none+0 open+0 open+255 last+0 none+0 '
}

@test "the innermost symbol and the first alias win" {
	run look_up 100 104 110 114 120 13f 140 < <(table 'addr|size|name' '100||marker' '100|4|short' '100|4|twin' \
		'100|64|outer' '110|4|inner' '120|0|label')
	assert_output 'short+0 outer+4 inner+0 outer+20 outer+32 outer+63 none+0 '
}

@test "addresses may span all 64 bits" {
	run look_up 0 8 100000001 ffffffffffffffff < <(table 'addr|size|name' '1|8|low' 'fffffffffffffff0|99|top')
	assert_output 'none+0 low+7 none+0 top+15 '
}

@test "symbol-table demangles and tags" {
	echo 'namespace n { int f(int) { return 1; } } int variable; int main() { return n::f(0); }' >input.cc
	g++ -no-pie input.cc -o input
	address=$(nm input | sed -n 's/ T _ZN1n1fEi//p')
	for choice in '|n::f(int)' '--no-params|n::f' '--mangled|_ZN1n1fEi'; do
		# shellcheck disable=SC2086
		symbol-table ${choice%|*} -o table.c input
		build "puts(ksym_lookup(0x$address + 1, NULL))"
		assert_equal "$(./program)" "${choice#*|}"
	done
	[[ $(symbol-table input) != *variable* && $(symbol-table --data input) == *variable* ]]

	printf 'ffffffff81000%s\n' '000 T _stext' '100 T default_idle' '200 T schedule' '300 T _etext' >System.map
	symbol-table --prefix kernel System.map >table.c
	build 'printf("%d%d", kernel_is_idle(0xffffffff81000104), kernel_is_idle(0xffffffff81000204))'
	assert_equal "$(./program)" 10
}

@test "symbol-table writes nothing when a stage fails" {
	mkdir out && echo old >out/table.c
	assert_fails 1 missing symbol-table -o out/table.c missing
	assert_equal "$(ls -A out) $(cat out/table.c)" 'table.c old'
	assert_fails 1 missing symbol-table missing
	assert_output ''
	assert_fails 2 'would replace the input' symbol-table -o out/table.c out/table.c
	assert_fails 2 'give one ELF file' symbol-table
}

check_example() {
	"$ROOT/examples/self-naming/build.sh"
	strip self-naming
	assert_lines "$(./self-naming | sed -n '1,4s/+0x.*//p')" print_backtrace read_sensor retry_read_sensor main
}

@test "the example names its own functions after it is stripped" {
	CC=gcc check_example
}

@test "also where the table moves the code" {
	need_commands ld.lld
	printf '#!/bin/sh\nexec gcc -fuse-ld=lld "$@"\n' >with-lld && chmod +x with-lld
	CC=./with-lld check_example
}
