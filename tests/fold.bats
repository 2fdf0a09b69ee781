#!/usr/bin/env bats
load common

EVENTS=('name|unit|desc' 'arith.busy|cpu|Busy cycles' 'busy|cpu|cycles' 'idle||cycles')

@test "seeded strings read back, from a table as small as tail merging allows" {
	for seed in 1 2; do "$SYMPIPE_BUILD/tests/property/fold" "$seed"; done
}

@test "a string that ends another points into it, and rows keep their order" {
	run ksym-fold --blob blob <(table 'id|name' '1|cycles_div_busy' '2|zzz' '3|arith.cycles_div_busy' '4|zzz' '5|')
	assert_output "$(table 'id|name|str_offset' '1|cycles_div_busy|10' '2|zzz|0' \
		'3|arith.cycles_div_busy|4' '4|zzz|0' '5||25')"
	cmp blob <(printf 'zzz\0arith.cycles_div_busy\0')
}

@test "bytes are folded, not their escapes" {
	run ksym-fold --blob blob <(table name 'a\n' n '\xff\x5c' '\x5c')
	assert_output "$(table 'name|str_offset' 'a\n|0' 'n|3' '\xff\x5c|5' '\x5c|6')"
	cmp blob <(printf 'a\n\0n\0\377\\\0')
}

@test "an existing str_offset is overwritten in place" {
	run ksym-fold <(table 'str_offset|name' '99|ab' '|b')
	assert_output "$(table 'str_offset|name' '0|ab' '1|b')"
}

@test "no input gives an empty blob" {
	run ksym-fold --blob blob /dev/null
	assert_success
	assert_output ''
	[[ -f blob && ! -s blob ]]
	assert_equal "$(echo name | ksym-fold)" "$(table 'name|str_offset')"
}

@test "several columns get an offset each, and unfold again" {
	table "${EVENTS[@]}" | ksym-fold --column name --column desc --blob blob >folded
	assert_lines "$(columns name_str_offset,desc_str_offset <folded)" '0|11' '6|16' '23|16'
	cmp blob <(printf 'arith.busy\0Busy cycles\0idle\0')
	cut -f 4,5 folded | ksym-fold --unfold --column name --column desc --blob blob >unfolded
	assert_equal "$(columns name,desc <unfolded)" "$(columns name,desc <folded)"
}

@test "joined columns get one offset, and unfold again" {
	chosen=(--join --column name --column unit --blob blob)
	table "${EVENTS[@]}" | ksym-fold "${chosen[@]}" >folded
	assert_lines "$(columns str_offset <folded)" 0 6 15
	cmp blob <(printf 'arith.busy\0cpu\0idle\0\0')
	run ksym-fold --unfold "${chosen[@]}" <(printf '%s\n' 15 6)
	assert_output "$(table 'str_offset|name|unit' '15|idle|' '6|busy|cpu')"
}

@test "--stats prices both layouts, whichever is chosen" {
	for join in '' --join; do
		run ksym-fold --stats --column name --column unit $join <(table "${EVENTS[@]}")
		assert_output "$(table \
			'layout|strings|stored|raw_bytes|blob_bytes|saved_bytes|saved_percent|offset_bytes|total_bytes' \
			'separate|6|3|30|20|10|33.33|24|44' 'joined|3|2|30|21|9|30.00|12|33')"
	done
}

@test "a NUL in a string is stored with a warning, but never joined" {
	table 'name|unit' 'a\x00b|c' >rows
	run --separate-stderr ksym-fold --blob blob rows
	assert_success
	# shellcheck disable=SC2154
	[[ $stderr == *'holds a NUL'* ]]
	cmp blob <(printf 'a\0b\0')
	assert_fails 1 "rows:2: 'a\\x00b' holds a NUL" ksym-fold --join --column name --column unit rows
}

@test "--unfold refuses an offset out of range and a blob cut short" {
	printf 'ab\0cd' >blob
	assert_fails 1 'stdin:3: offset 5 is out of range: blob has 5 bytes' \
		ksym-fold --unfold --blob blob < <(table str_offset 1 5)
	assert_output "$(table 'str_offset|name' '1|b')"
	assert_fails 1 'blob ends within the strings at offset 3' ksym-fold --unfold --blob blob <<<3
	assert_fails 1 "'-1' is not a whole decimal number" ksym-fold --unfold --blob blob <<<-1
	assert_equal "$(table 'id|str_offset' '7|' | ksym-fold --unfold --blob blob | columns id,name)" '7|'
}

@test "damaged input or a failed write leaves the old blob, and no rows" {
	echo old >blob
	assert_fails 1 'stdin:3: 1 field' ksym-fold --blob blob < <(table 'id|name' '1|a' 2)
	assert_output ''
	assert_fails 1 'File too large' bash -c "trap '' XFSZ; ulimit -f 1; seq 9999 | ksym-fold --blob blob"
	assert_output ''
	assert_equal "$(cat blob*)" old
}

@test "options that contradict each other are misuse" {
	assert_fails 2 '--unfold needs --blob' ksym-fold --unfold
	assert_fails 2 'only one of' ksym-fold --stats --emit c
	assert_fails 2 'neither c nor kallsyms' ksym-fold --emit rust
	assert_fails 2 'given twice' ksym-fold --column a --column A
	assert_fails 2 'only one column' ksym-fold --column a --column b --no-header
	assert_fails 2 'not a C identifier' ksym-fold --emit c --prefix 'a;b'
	assert_fails 2 'need --emit kallsyms' ksym-fold --layout 6.4
}

@test "the help sends those who want stacks to sym-tally" {
	[[ $(ksym-fold --help | sed -n 1,3p) == *'Fold strings'*'sym-tally --folded'* ]]
}

@test "a kernel's names fold to the size that linkers reach" {
	need_shared
	# Its System.map has these absolute symbols besides.
	{ ksym-extract --all "$SHARED/captures/amd64"/kernel* | columns name &&
		printf '%s\n' text_size phys_startup_64 init_per_cpu__{fixed_percpu_data,irq_stack_backing_store,gdt_page}; } >names
	assert_equal "$(ksym-fold --stats names | columns strings,blob_bytes)" '154859|2702592'
}

# bats test_tags=threads
@test "a large input gives the same bytes on any number of threads, and unfolds" {
	seq 100000 | sed 's/$/_f/; 1~3s/_f//' >names
	SYMPIPE_THREADS=1 ksym-fold --blob one names >rows
	SYMPIPE_THREADS=4 ksym-fold --blob four names | cmp - rows
	cmp one four
	cut -f 2 rows | SYMPIPE_THREADS=4 ksym-fold --unfold --blob four | columns name | cmp - names
}

@test "long shared endings and deeply nested strings take no quadratic time" {
	need_plain_build
	ending=$(printf '%0100d' 0)
	# Every number up to 100000 ends one of the 200000 with six digits, or is one.
	seq 299999 | sed "s/\$/$ending/" >shared
	assert_equal "$(timeout 20 ksym-fold --stats shared | columns stored,blob_bytes)" "200000|$((200000 * 107))"
	mawk 'BEGIN { for (i = 0; i < 5000; i++) print text = text "a" }' >nested
	assert_equal "$( (ulimit -s 256 && timeout 20 ksym-fold --stats nested) | columns stored,blob_bytes)" '1|5001'
}

@test "memory stays under three times the input" {
	need_plain_build
	seq -f "%.0f_$(printf '%060d' 0)" 100000 399999 >names
	(($(peak_kilobytes ksym-fold --blob blob names) * 1024 < 3 * $(stat -c %s names)))
}

@test "endless input is refused at 2 GiB, or when memory runs out" {
	need_plain_build
	line=$(printf '%065536d' 0)
	assert_refuses_quickly 2400 'the limit of 2 GiB' ksym-fold < <(yes "$line")
	assert_refuses_quickly 100 'out of memory' ksym-fold < <(yes "$line")
	assert_output ''
}
