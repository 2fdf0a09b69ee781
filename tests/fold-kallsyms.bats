#!/usr/bin/env bats
load common

# symbols COUNT HIGH_DIGITS: rows in address order, with aliases, repeated names and every digit.
symbols() {
	mawk -v count="$1" -v high="$2" 'BEGIN {
		words = split("acpi net sched irq alloc free init ops lock 64 read write", word, " ")
		print "addr\ttype\tname"
		for (i = 0; i < count; i++)
			printf "0x%s%06x\t%s\t%s_%s_%d\n", high, (i - (i % 7 == 6)) * 16, substr("TtDr", i % 4 + 1, 1),
				word[i % words + 1], word[i * i % 11 + 1], i % 37
	}'
}

# image ADDRESS OPTION... < TABLE: assembles the tables, and links them at that address as ./image.
image() {
	ksym-fold --emit kallsyms "${@:2}" >tables.s
	as tables.s -o tables.o
	ld -e 0 --section-start=.rodata="$1" --defsym=_text=0xffffffff82000000 tables.o -o image
}

assert_reads_back() {
	ksym-extract --kallsyms --no-sort --all image | columns addr,type,name | cmp - <(columns addr,type,name <"$1")
}

# contents LABEL: the bytes of that table in ./tables.o.
contents() {
	local start size
	read -r start size _ < <(nm -S tables.o | grep " $1\$")
	objcopy -O binary -j .rodata tables.o rodata
	dd if=rodata iflag=skip_bytes,count_bytes skip=$((16#$start)) count=$((16#$size)) status=none
}

@test "every layout and encoding goes back through ksym-extract unchanged" {
	symbols 700 ffffffff81 >rows
	for format in 2.6/absolute {4.6,4.20,6.1,6.1-seqs32,6.2,6.4}/{absolute,base-relative,absolute-percpu} 7.0/self-relative; do
		echo "format: $format"
		image 0xffffffff81800000 --layout "${format%/*}" --encoding "${format#*/}" <rows
		assert_reads_back rows
	done
}

@test "so do 32-bit tables in both byte orders" {
	need_commands clang ld.lld
	symbols 700 00000000c1 >rows
	for target in i386-linux powerpc-linux; do
		for layout in 2.6 4.6 6.2 6.4 7.0; do
			echo "format: $target $layout"
			ksym-fold --emit kallsyms --word-size 4 --layout $layout rows >tables.s
			clang --target=$target -c tables.s
			ld.lld -e 0 tables.o -o image
			assert_reads_back rows
		done
	done
}

@test "the default encoding is the most compact that changes no row" {
	for choice in '|base-relative' '0x0000000000001000|A|counter|absolute-percpu' '0x0000000000001000|D|counter|absolute'; do
		{ table 'addr|type|name' "${choice%|*}" && symbols 300 ffffffff81 | sed 1d; } | grep . >rows
		image 0xffffffff81800000 <rows
		grep -q -e "--layout 6.4 --encoding ${choice##*|} --word-size 8" tables.s
		assert_reads_back rows
	done
}

@test "long and awkward names read back" {
	{
		symbols 300 ffffffff81
		table "0xffffffff81100000|t|f$(seq -s '' 1500)" '0xffffffff81100010|t|a"b*/??/\\7'
	} >rows
	image 0xffffffff81800000 <rows
	assert_reads_back rows
}

@test "a table of one symbol reads back, and one of none assembles" {
	symbols 1 ffffffff81 >rows
	image 0xffffffff81800000 <rows
	assert_reads_back rows
	image 0xffffffff81800000 --anchor _text </dev/null
	assert_equal "$(contents kallsyms_num_syms | od -An -td4 | xargs)" 0
}

@test "with --anchor the linker moves the addresses" {
	{ symbols 300 ffffffff81 && table '0xffffffff81000020|T|_text'; } >rows
	image 0xffffffff82800000 --anchor _text <rows
	assert_equal "$(ksym-extract --kallsyms image | columns addr | sed -n 1p)" 0xffffffff81ffffe0
	assert_fails 1 "no row is named 'start'" ksym-fold --emit kallsyms --anchor start rows
}

@test "seqs_of_names orders by name, then by place" {
	symbols 5000 ffffffff81 >rows
	image 0xffffffff81800000 <rows
	contents kallsyms_seqs_of_names | od -An -v -tu1 -w3 | mawk '{ print $1 * 65536 + $2 * 256 + $3 }' >seqs
	columns name <rows | nl -v 0 -w 1 | sort -s -k 2 | cut -f 1 | cmp - seqs
}

@test "a guest kernel's symbols read back, from names no larger than the kernel's own" {
	need_shared
	ksym-extract --kallsyms --no-sort --all "$SHARED/captures/amd64"/kernel* >rows
	image 0xffffffff83800000 <rows
	assert_reads_back rows
	# scripts/kallsyms makes 2,140,112 bytes of this kernel's names.
	size=$(for name in names markers token_table token_index; do contents kallsyms_$name; done | wc -c)
	((size <= 2140112 * 97 / 100))
}

@test "what the tables cannot hold is refused before anything is written" {
	refuses() {
		assert_fails 1 "$1" ksym-fold --emit kallsyms "${@:3}" < <(table 'addr|type|name' '10|T|first' "$2")
		assert_output ''
	}
	refuses 'do not fit the encoding base-relative' '100000010|T|far' --encoding base-relative
	refuses 'with 4-byte words' '100000000|T|far' --word-size 4
	refuses "stdin:3: 'undefined' has no addr" '|U|undefined'
	refuses "type: '' is not one of nm's letters" '20||untyped'
	refuses 'has a NUL' '20|T|a\x00b'
	refuses 'passes the limit of 16382' "20|T|$(printf '%016383d' 0)"
	refuses 'more than the 255 tokens' "20|T|$(seq -s '' 1500)" --layout 4.20
	ksym-fold --emit kallsyms < <(table 'addr|type|name|size' '10|T|first|unread') >/dev/null
	assert_fails 1 "no column 'addr'" ksym-fold --emit kallsyms <<<first
	assert_fails 2 '6.2 6.4 7.0' ksym-fold --emit kallsyms --layout 6.12
	assert_fails 2 'it has: self-relative' ksym-fold --emit kallsyms --layout 7.0 --encoding absolute
}

@test "endless symbols are refused at 16,777,216" {
	need_plain_build
	assert_refuses_quickly 1500 'stdin:16777218: kallsyms holds at most 16777216' ksym-fold --emit kallsyms \
		< <(table 'addr|type|name' && yes "$(table '1|T|a')")
}
