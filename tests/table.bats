#!/usr/bin/env bats
# The table layer, through the simplest filter.
load common

CLEAN=$'id\tname\tidle\n1\tdo_idle\t1\n2\tmain\t0'

# reads_as_clean FORMAT: the bytes of this printf format give the rows of CLEAN.
reads_as_clean() {
	# shellcheck disable=SC2059
	printf "$1" >input
	run sym-idlemark input
	assert_success
	assert_output "$CLEAN"
}

# rows COUNT: a table whose lines differ in length.
rows() {
	table 'id|name'
	seq "$1" | sed 's/.*/&\tf&/; 0~7s/f.*/do_idle/; 0~11s/$/.with_a_suffix_that_is_longer_than_one_window_of_sixty_four_bytes/'
}

marked() {
	mawk -F '\t' '{ print $0 "\t" (NR == 1 ? "idle" : $2 ~ /^do_idle/) }' "$@"
}

@test "seeded escapes, numbers and sorts agree with the C library" {
	"$SYMPIPE_BUILD/tests/property/table" 1
}

@test "line ends, byte-order marks and blank lines change nothing" {
	reads_as_clean 'id\tname\n1\tdo_idle\n2\tmain\n'
	reads_as_clean 'id\tname\n1\tdo_idle\n2\tmain'
	reads_as_clean 'id\tname\r\n1\tdo_idle\r\n2\tmain\r\n'
	reads_as_clean 'id\tname\r\n1\tdo_idle\n2\tmain\r'
	reads_as_clean '\xef\xbb\xbfid\tname\n1\tdo_idle\n2\tmain\n'
	reads_as_clean '\n \r\nid\tname\n\n1\tdo_idle\n\r\n  \n2\tmain\n\n\n'
}

@test "a repeated header is dropped, in any case and after a byte-order mark" {
	reads_as_clean 'id\tname\n1\tdo_idle\nid\tname\n\xef\xbb\xbfID\tName\r\n2\tmain\nid\tname'
}

@test "a repeated header in another order is an error, but a row of column names is a row" {
	assert_fails 1 'stdin:3: the columns (name, id) differ' sym-idlemark < <(table 'id|name' '1|a' 'name|id' 'b|2')
	assert_equal "$(table 'id|name' 'name|name' | sym-idlemark | columns id,name)" 'name|name'
}

@test "with one column, a row may equal the header" {
	assert_lines "$(table name name | sym-idlemark | columns name)" name
}

@test "zero bytes give zero bytes, and a header alone gives a header" {
	for input in '' '\n\r\n' '\xef\xbb\xbf'; do
		printf %b "$input" | sym-idlemark >output
		[[ ! -s output ]]
	done
	assert_equal "$(printf 'id\tname' | sym-idlemark)" "$(table 'id|name|idle')"
}

@test "columns are found in any case, and others pass through untouched" {
	run sym-idlemark <(table 'z|NAME |a' '"q\x41\q |do_idle|' '||')
	assert_output "$(table 'z|NAME |a|idle' '"q\x41\q |do_idle||1' '|||0')"
}

@test "an existing column is overwritten in place, so a second run changes nothing" {
	table 'Idle|name|z' 'old|do_idle|x' '|main|' | sym-idlemark >once
	assert_equal "$(cat once)" "$(table 'Idle|name|z' '1|do_idle|x' '0|main|')"
	sym-idlemark once | cmp - once
}

@test "--column reads another column" {
	assert_lines "$(table 'name|callee' 'main|do_idle' | sym-idlemark --column callee | columns idle)" 1
}

@test "hex may be in upper case or lack 0x" {
	table 'addr|name' '0x00000000000000ab|f' | ksym-fold --emit c >expected
	for address in AB 0XaB ' ab '; do table 'addr|name' "$address|f" | ksym-fold --emit c | cmp - expected; done
	for address in 0x g 1_0 10000000000000000; do
		assert_fails 1 "stdin:2: addr: '$address' is not a hex number" ksym-fold --emit c < <(table 'addr|name' "$address|f")
	done
}

@test "a table's fields are unescaped" {
	table name 'a\t\n\r\\\x41\xfFb' "\\q\\x4\\" | ksym-fold --blob blob >/dev/null
	cmp blob <(printf 'a\t\n\r\\A\377b\0\\q\\x4\\\0')
}

@test "a bare list is raw text, and is escaped on the way out" {
	run sym-idlemark < <(printf 'do_idle\r\n\n \na\\tb\nc\td\n"e"\n\001\177\377\nf\rg\né\nname')
	assert_output "$(table 'name|idle' 'do_idle|1' 'a\\tb|0' 'c\td|0' '\x22e"|0' '\x01\x7f\xff|0' 'f\rg|0' 'é|0' 'name|0')"
}

@test "--no-header makes a list of anything" {
	assert_lines "$(table name 'a|b' | sym-idlemark --no-header | columns name)" name 'a\tb'
}

@test "a missing or doubled column is an error that says what is there" {
	assert_fails 1 "stdin:2: no column 'name'; found: id, symbol" sym-idlemark < <(table '' 'id|symbol')
	assert_output ''
	assert_fails 1 "two columns are named 'name'" sym-idlemark < <(table 'name|Name')
}

@test "files that are not tables are named for what they are" {
	refuses() {
		printf %b "$2" >input
		assert_fails 1 "$1" sym-idlemark input
	}
	refuses 'input:1: this is UTF-16' '\xff\xfen\0a\0'
	refuses 'gzip' '\x1f\x8b\x08'
	refuses 'an ELF file' '\x7fELF\x02'
	refuses 'a capture' 'PERFILE2h'
	refuses 'binary data' 'a\0b\n'
	refuses 'CR alone' 'id\tname\r1\ta\r'
	refuses 'separated by tabs' 'id,name\n1,a\n'
	refuses 'input:2: this looks like a header' 'My symbols\nid\tname\n'
	refuses 'save without quotes' '"id"\t"name"\n'
	refuses 'input:2: "a" is in quotes' 'id\tname\n1\t"a"\n'
	assert_fails 1 'missing: No such file' sym-idlemark missing
	assert_fails 1 'Is a directory' sym-idlemark .
}

@test "a wrong number of fields stops at its line, after the rows before it" {
	assert_fails 1 'stdin:4: 3 fields, but the header has 2' sym-idlemark < <(table 'id|name' '1|a' '' '2|b|c' '3|d')
	assert_output "$(table 'id|name|idle' '1|a|0')"
	# The two lines together have the right number.
	assert_fails 1 'stdin:3: 1 field' sym-idlemark < <(table 'id|name' '1|a' 2 '3|b|c' '4|d')
	assert_fails 1 'stdin:3: 1 field' sym-idlemark < <(table 'id|name' '1|a' 2 3 '4|d')
	assert_fails 1 'stdin:2: 100001 fields' sym-idlemark < <(table 'id|name' && seq -s $'\t' 0 100000)
}

# bats test_tags=threads
@test "the first error deep in a large input has its line, and all rows before it" {
	rows 200000 | sed '150001s/\t//; 150900s/$/\tx/; 190000s/\t//' >input
	for threads in 1 8; do
		SYMPIPE_THREADS=$threads assert_fails 1 'input:150001: 1 field, but' bash -c 'sym-idlemark input >output'
		head -n 150000 input | marked | cmp - output
	done
}

# bats test_tags=threads
@test "one thread and many give the same rows, from a file, a pipe and CRLF" {
	rows 200000 >input
	marked input >expected
	for threads in 1 8; do
		SYMPIPE_THREADS=$threads sym-idlemark input | cmp - expected
		dd if=input bs=4099 status=none | SYMPIPE_THREADS=$threads sym-idlemark | cmp - expected
		sed 's/$/\r/' input | SYMPIPE_THREADS=$threads sym-idlemark | cmp - expected
	done
}

@test "several inputs make one table, and lines count from the start of each" {
	printf 'id\tname\n1\tdo_idle' >first
	: >empty
	run sym-idlemark empty first empty - < <(table '' 'ID|name' '2|main')
	assert_output "$CLEAN"
	table 'id|name' '' x >damaged
	assert_fails 1 'damaged:3: 1 field' sym-idlemark first damaged
	table 'name|id' >swapped
	assert_fails 1 'swapped:1: the columns (name, id) differ from those of first (id, name)' sym-idlemark first swapped
	assert_fails 1 'missing: No such file' sym-idlemark first missing
	assert_output "$(table 'id|name|idle' '1|do_idle|1')"
}

@test "blank lines are counted however many there are" {
	assert_fails 1 'stdin:300002: 1 field' sym-idlemark < <(head -c 300000 /dev/zero | tr '\0' '\n' && table 'id|name' x)
}

@test "a reader that tells kinds of input apart looks past blank lines that arrive alone" {
	printf 'a.out:     file format elf64-x86-64\n\n0000000000001000 <f>:\n    1000:\tc3 \tret\n' >text
	assert_equal "$({ echo && sleep 0.1 && echo && sleep 0.1 && cat text; } | ins-annotate | columns name,kind)" 'f|ret'
}

@test "zstd is read by content: whole, in frames, and a byte at a time" {
	rows 50000 >input
	zstd -q input -o packed
	sym-idlemark packed | cmp - <(marked input)
	{ printf 'P*M\030\001\0\0\0x' && printf 'id\tname\n1\tdo_' | zstd && printf 'idle\n2\tmain' | zstd; } >frames
	assert_equal "$(dd if=frames bs=1 status=none | sym-idlemark)" "$CLEAN"
}

@test "damaged zstd is an error, after whole rows only" {
	rows 100000 >input
	zstd -q input -o packed
	head -c "$(($(stat -c %s packed) / 2))" packed >short
	assert_fails 1 'short: the zstd data is cut short' bash -c 'sym-idlemark short >output'
	(($(wc -l <output) > 1000))
	head -n "$(wc -l <output)" input | marked | cmp - output
	assert_fails 1 'stdin: damaged zstd data' bash -c '(cat packed; echo trailing) | sym-idlemark >/dev/null'
}

@test "the longest line and the most columns are read, and more is refused" {
	head -c $((8 << 20)) /dev/zero | tr '\0' x >long
	assert_equal "$( (echo a && cat long && echo && echo b) | sym-idlemark | wc -c)" $(((8 << 20) + 21))
	assert_fails 1 'offset 2: a line is longer than the limit of 8 MiB' sym-idlemark < <(echo a && cat long && echo x)
	{ seq -s $'\t' -f c%g 4095 | sed 's/$/\tname/' && seq -s $'\t' 4095 | sed 's/$/\tdo_idle/; p; p'; } >wide
	assert_lines "$(sym-idlemark wide | columns c4095,idle)" '4095|1' '4095|1' '4095|1'
	assert_refuses_quickly 64 '4097 columns are more than the limit of 4096' sym-idlemark < <(seq -s $'\t' 4097)
}

@test "an endless line is refused quickly in little memory, also from zstd" {
	need_plain_build
	head -c 200M /dev/zero | zstd -q >bomb
	for input in /dev/zero bomb; do
		assert_fails 1 'longer than the limit' bash -c "ulimit -v 65536; timeout 10 sym-idlemark $input"
	done
}

@test "too little memory for threads still gives every row" {
	need_plain_build
	rows 100000 >input
	(ulimit -v 12000 -s 8192 && SYMPIPE_THREADS=8 timeout 20 sym-idlemark input) | cmp - <(marked input)
}

@test "a large input takes under 32 MB" {
	need_plain_build
	peak=$(SYMPIPE_THREADS=8 peak_kilobytes sym-idlemark < <(yes do_idle | head -n 15000000))
	((peak < 32768))
}

# bats test_tags=threads
@test "each row comes out while the input stays open, and so does an error" {
	mkfifo input output
	SYMPIPE_THREADS=4 timeout 20 sym-idlemark <input >output 2>message 3>&- &
	exec {writer}>input {reader}<output
	answer() {
		read -r -t 10 -u "$reader" line
		assert_equal "$line" "$(table "$1")"
	}
	table 'id|name' >&"$writer"
	answer 'id|name|idle'
	for id in 1 2 3 4 5; do
		printf '%s\tdo_' $id >&"$writer"
		echo idle >&"$writer"
		answer "$id|do_idle|1"
	done
	echo damaged >&"$writer"
	wait $! || status=$?
	assert_equal "$status $(cat message)" '1 sym-idlemark: stdin:7: 1 field, but the header has 2'
}

@test "a closed pipe ends a filter quietly, even where SIGPIPE was ignored" {
	run bash -c "trap '' PIPE; yes main 2>/dev/null | timeout 20 sym-idlemark | head -n 1; echo \${PIPESTATUS[1]}"
	assert_output "$(table 'name|idle' 141)"
}

@test "a full disk is an error, at the start or later" {
	assert_fails 1 'stdout: No space left on device' bash -c 'echo main | sym-idlemark >/dev/full'
	assert_fails 1 'sym-idlemark: stdout: File too large' \
		bash -c "trap '' XFSZ; ulimit -f 1000; yes main | SYMPIPE_THREADS=4 timeout 20 sym-idlemark >output"
}
