#!/usr/bin/env bats
# shellcheck disable=SC2016 # $x is a symbol
load common

kallsyms() {
	table '0000000000000000 A fixed_percpu_data' 'ffffffff81000000 T _stext' \
		'ffffffff81000000 t __pfx_alpha' 'ffffffff81000010 t alpha' \
		'ffffffff81000100 T __cpuidle_text_start' 'ffffffff81000100 T default_idle' \
		'ffffffff81000140 T __cpuidle_text_end' 'ffffffff81000180 W beta' \
		'ffffffff81000200 T _etext' 'ffffffff82000000 D jiffies' \
		'ffffffffc0002000 t late|[mod]' 'ffffffffc0001000 t early|[mod]' \
		'ffffffffc0001020 t $x|[mod]'
}

@test "kallsyms from a pipe is sorted, with modules and the sections that its markers show" {
	run ksym-extract < <(kallsyms)
	assert_success
	assert_line -n 0 "$(table 'addr|size|type|name|module|section|mode')"
	assert_line -n 4 "$(table '0xffffffff81000010||t|alpha||.text|kernel')"
	assert_line -n 6 "$(table '0xffffffff81000100||T|default_idle||.cpuidle.text|kernel')"
	assert_line -n 10 "$(table '0xffffffff82000000||D|jiffies|||kernel')"
	assert_line -n 11 "$(table '0xffffffffc0001000||t|early|mod||kernel')"
	assert_line -n 13 "$(table '0xffffffffc0002000||t|late|mod||kernel')"
}

@test "selections: functions, external, no special symbols, table order" {
	kallsyms >map
	assert_equal "$(ksym-extract -f map | columns name | grep -v text | xargs)" 'alpha default_idle beta early late'
	assert_equal "$(ksym-extract -g map | columns name | grep -v text | xargs)" 'fixed_percpu_data default_idle beta jiffies'
	assert_equal "$(ksym-extract --no-special map | wc -l)" 12
	assert_equal "$(ksym-extract -p map | columns name | tail -n 3 | xargs)" 'late early $x'
}

@test "inferred sizes pass over labels, stop at markers, and end a module within a page" {
	assert_lines "$(kallsyms | ksym-extract --infer-sizes | columns name,size)" \
		'fixed_percpu_data|' '_stext|16' '__pfx_alpha|16' 'alpha|240' '__cpuidle_text_start|64' \
		'default_idle|64' '__cpuidle_text_end|' 'beta|128' '_etext|' 'jiffies|4096' \
		'early|4096' '$x|' 'late|4096'
}

@test "a long table gives the same rows on the fast path as with CRLF" {
	seq 5000 | mawk '{ printf "ffffffff81%06x %s f%0*d\n", $1 * 16, $1 % 2 ? "T" : "d", $1 % 300, $1 }' >map
	ksym-extract map >plain
	assert_equal "$(columns addr,type,name <plain | sed 's/^0x//; s/|/ /g')" "$(cat map)"
	sed 's/$/\r/' map | ksym-extract | cmp - plain
}

# bats test_tags=threads
@test "threads that share a long table stop at its first unusual line" {
	export SYMPIPE_THREADS=4
	seq -f 'ffffffff%08g T a_name_of_some_length' 60000 >map
	for line in 2 20000 59999; do
		sed "${line}s/$/\t[module]/" map >one-module
		ksym-extract one-module | columns addr | cmp - <(sed 's/^/0x/; s/ .*//' map)
		sed "${line}s/^/damage/" map >damaged
		assert_equal "$(ksym-extract damaged 2>errors | wc -l)" "$line"
		grep "damaged:$line: expected" errors
	done
}

@test "a map as people save it gives the same rows" {
	kallsyms >map
	ksym-extract map >clean
	{ printf '\xef\xbb\xbf# saved\n\n' && sed 's/\t/   /; s/^f*/\U&/; s/$/ \r/' map; } | head -c -1 | ksym-extract | cmp - clean
	gzip <map | ksym-extract | cmp - clean
	assert_fails 1 'lone CR' ksym-extract <(tr '\n' '\r' <map)
	iconv -t UTF-16 map >wide
	assert_fails 1 'iconv -f UTF-16' ksym-extract wide
}

@test "nm's output: sizes, undefined symbols, spaces in names, members" {
	printf '%s\n' 'a.o:' '00001000 00000010 T pub(int, char) [clone .cold]' '         U puts' \
		'00002000 d data' >listing
	assert_lines "$(ksym-extract listing | columns addr,size,type,name,module,mode)" \
		'0x0000000000001000|16|T|pub(int, char) [clone .cold]|a.o|' '0x0000000000002000||d|data|a.o|'
	assert_lines "$(ksym-extract -u listing | columns addr,type,name)" '|U|puts'
}

@test "a JIT map, although one line could be nm's" {
	printf '%s\n' '5000 100 old' '0x5040 0x40 LazyCompile:*new name a.js:1' '6000 d tiny' >map
	assert_lines "$(ksym-extract map | columns addr,size,name,mode)" '0x0000000000005000|256|old|user' \
		'0x0000000000005040|64|LazyCompile:*new name a.js:1|user' '0x0000000000006000|13|tiny|user'
}

@test "rows for sym-resolve do not bring back the JIT code that was replaced" {
	printf '%s\n' '5040 40 old' '5000 100 new' '5080 10 newest' >perf-1.map
	ksym-extract --for-resolve perf-1.map >rows
	assert_lines "$(printf '%s\n' 5050 5088 | sym-resolve --symbols rows | columns name)" new newest
	printf '%s\n' '5000 100 oldest' '5040 40 middle' '5030 20 newest' >perf-1.map
	ksym-extract --for-resolve perf-1.map >rows
	assert_lines "$(printf '%s\n' 5020 5048 5060 5090 | sym-resolve --symbols rows | columns name)" oldest newest middle oldest
}

@test "every stream of a compressed map is read, past padding and skippable frames" {
	echo '1000 T first' >a
	echo '2000 T second' >b
	{ xz <a && printf '\0\0\0\0' && xz <b; } >padded
	for compress in zstd lz4; do
		{ printf '\x51*M\x18\1\0\0\0-' && $compress <a && printf '\x5e*M\x18\0\0\0\0' && $compress <b; } >skips.$compress
	done
	{ lz4 <a && lz4 -l <b; } >mixed
	# A frame without a size, of so many empty blocks that full ones would pass the limit.
	{ printf '\x28\xb5\x2f\xfd\0\x58' && head -c 60000 /dev/zero && printf '\xd9\0\0' && cat a b; } >flushed
	for file in padded skips.* mixed flushed; do
		assert_lines "$(ksym-extract "$file" | columns name)" first second
	done
	{ gzip <a && gzip <b | tail -c +2; } >damaged
	assert_fails 1 'what follows the gzip data is damaged' ksym-extract damaged
}

@test "a table that a spreadsheet saved with commas or quotes says so" {
	assert_fails 1 "stdin:1: a table has tabs between its fields, not ','" ksym-extract <<<$'addr,name\n1000,f'
	assert_fails 1 'tables have no quoting' ksym-extract <<<"$(table '"addr"|"name"' '"1000"|"f"')"
}

@test "a line has a limit" {
	{ printf '1000 T ' && head -c 9M /dev/zero | tr '\0' a; } >long
	assert_refuses_quickly 100 'long:1: the line is longer than the limit of 8 MiB' ksym-extract long
}

@test "a damaged row of a long table is named by its line" {
	{ table 'addr|name' && seq -f $'%g\tf' 30000 && table 'x|f'; } >rows
	assert_fails 1 'rows:30002: addr' ksym-extract rows
	assert_equal "${#lines[@]}" 30001
}

@test "its own output reads back unchanged, escapes included" {
	{ kallsyms && printf 'ffffffffc0003000 t back\\slash\xff\t[mod]\n'; } | ksym-extract >first
	grep -qF 'back\\slash\xff' first
	ksym-extract first | cmp - first
}

@test "several files get an object column, and a bad one does not stop the others" {
	echo '1000 T a' >one
	echo '2000 T b' >two
	assert_fails 1 'absent: No such file' ksym-extract one absent two
	assert_lines "$(columns name,object <<<"$output")" 'a|one' 'b|two'
}

@test "a damaged line is named, after the rows before it" {
	printf '1000 T a\n2000 T b\n30zz T c\n' >map
	assert_fails 1 "map:3: expected ADDRESS [SIZE] TYPE NAME, found '30zz T c'" ksym-extract map
	assert_lines "$(columns name <<<"$output")" a b
}

@test "the stub, zeroed kallsyms, empty and unknown input each get their own message" {
	echo 'ffffffffffffffff B The real System.map is in the linux-image-<version>-dbg package' >stub
	assert_fails 1 "Debian's stub" ksym-extract stub
	kallsyms | sed 's/^[0-9a-f]*/0000000000000000/' >zeroed
	assert_fails 1 kptr_restrict ksym-extract zeroed
	assert_output ''
	assert_fails 1 'the input lists none' ksym-extract /dev/null
	head -c 5000 /dev/zero >zeros
	assert_fails 1 'zeros: not an ELF file' ksym-extract zeros
	assert_fails 2 'not a hex number' ksym-extract --base xyz stub
}

@test "lookups agree with a search of every symbol, and through a table's rows" {
	"$SYMPIPE_BUILD/tests/property/symbol-lookup" 1
}

# bats test_tags=threads
@test "rows do not depend on the number of threads" {
	seq 20000 | mawk '{ printf "%x t f%d\n", $1 * 7919 % 20011, $1 }' >map
	SYMPIPE_THREADS=4 ksym-extract map >many
	SYMPIPE_THREADS=1 ksym-extract map | cmp - many
	columns addr <many | sort -c
	assert_equal "$(wc -l <many)" 20001
}
