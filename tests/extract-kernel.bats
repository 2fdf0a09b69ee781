#!/usr/bin/env bats
load common

# A flat image with 600 symbols, and their rows.
setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	seq 0 599 | mawk '{ printf "ffffffff81%06x %s %s\n", int($1 / 2) * 32, $1 % 3 ? "t" : "T", "function_" $1 }' >map
	ksym-extract map >rows
	ksym-fold --emit kallsyms rows | as -o tables.o
	objcopy -O binary -j .rodata tables.o tables.bin
	{ head -c 8192 /dev/zero && cat tables.bin && seq 3000; } >Image
}

# bytes HEX: those bytes. little N, big N: a 32-bit number. zeros COUNT.
bytes() {
	basenc --decode --base16 <<<"${1^^}"
}

big() {
	bytes "$(printf %08x "$1")"
}

little() {
	bytes "$(printf %08x "$1" | fold -w 2 | tac | tr -d '\n')"
}

zeros() {
	head -c "$1" /dev/zero
}

size_of() {
	stat -c %s "$1"
}

assert_has_the_symbols() {
	ksym-extract "$@" | diff - "$BATS_FILE_TMPDIR/rows"
}

# bzimage PAYLOAD: with one real-mode sector, and 16 bytes of code before the payload.
bzimage() {
	zeros $((0x1f1)) && bytes 01 && zeros 16 && printf HdrS && bytes 0f02 && zeros 64
	little 16 && little "$(size_of "$1")" && zeros $((1024 + 16 - 0x250)) && cat "$1"
}

@test "generated tables of every layout, width, byte order and encoding are read" {
	"$SYMPIPE_BUILD/tests/property/kallsyms-layouts" 1
}

@test "each guest's boot image has every core symbol of its kallsyms, at one slide" {
	need_shared
	for arch in amd64 arm64 armhf ppc64el s390x; do
		ksym-extract "$SHARED/captures/$arch"/kernel* | columns addr,type,name >image
		grep -v '\[' "$(guest $arch)/kallsyms" >running
		slide=$((0x$(grep ' _stext$' running | cut -c 1-16 | cut -d ' ' -f 1) - $(grep '|_stext$' image | cut -d '|' -f 1)))
		# awk has no 64-bit integers; the low 32 bits of each address must match, and the high ones of one.
		mawk -F '[| ]' -v slide=$((slide & 0xffffffff)) '
			function low(address) { return ("0x" substr(address, length(address) - 7)) + 0 }
			NR == FNR { known[sprintf("%.0f", (low($1) + ($2 == "A" ? 0 : slide)) % 2 ^ 32), $2, $3]; next }
			!((sprintf("%.0f", low($1)), $2, $3) in known) { print; exit 1 }' image running
		assert_equal "$(tail -n 1 running | cut -d ' ' -f 1 | sed 's/^0*//')" \
			"$(printf %x $(($(grep -F "|$(tail -n 1 running | cut -d ' ' -f 3)" image | tail -n 1 | cut -d '|' -f 1) + slide)))"
	done
}

@test "every compression, alone and in a bzImage with the size after it" {
	image=$BATS_FILE_TMPDIR/Image
	for compress in gzip bzip2 'xz --check=crc32 --x86 --lzma2' 'xz -F lzma' zstd 'lz4 -l' lz4 lzop; do
		$compress <"$image" >packed
		assert_has_the_symbols packed
		little "$(size_of "$image")" >>packed
		bzimage packed >vmlinuz
		assert_has_the_symbols vmlinuz
		assert_has_the_symbols <(cat vmlinuz)
		head -c -200 packed >short
		assert_fails 1 "data: " ksym-extract short
	done
}

@test "legacy lz4 with whole blocks, and streams in a row" {
	image=$BATS_FILE_TMPDIR/Image
	{ zeros $((16 * 1024 * 1024 - $(size_of "$image"))) && cat "$image"; } | lz4 -l >packed
	little $((16 * 1024 * 1024)) >>packed
	assert_has_the_symbols packed
	for compress in gzip xz zstd bzip2; do
		assert_has_the_symbols <(head -c 9000 "$image" | $compress && tail -c +9001 "$image" | $compress)
	done
}

@test "zboot, uImage, Android and zImage containers, also one inside another" {
	image=$BATS_FILE_TMPDIR/Image
	gzip <"$image" >Image.gz
	{ printf 'MZ\0\0zimg' && little 64 && little "$(size_of Image.gz)" && zeros 48 && cat Image.gz; } >zboot
	{ zeros 36 && bytes 18286f01 && zeros 100 && bytes fd377a585a00 && zeros 33 && xz <"$image"; } >zImage
	{ bytes 27051956 && zeros 8 && big "$(size_of zImage)" && zeros 48 && cat zImage; } >uImage
	{ printf UNCOMPRESSED_IMG && little "$(size_of "$image")" && cat "$image"; } >qualcomm
	{ printf ANDROID! && little "$(size_of qualcomm)" && zeros 24 && little 2048 && zeros 2008 && cat qualcomm; } >boot0
	{ printf ANDROID! && little "$(size_of Image.gz)" && zeros 28 && little 4 && zeros 4052 && cat Image.gz; } >boot4
	for file in zboot zImage uImage boot0 boot4; do assert_has_the_symbols $file; done
	head -c -1 uImage >short
	assert_fails 1 'the uImage is cut short' ksym-extract short
}

@test "ELF wrappers, with the payload in a named section or not" {
	ld -e 0 -s "$BATS_FILE_TMPDIR/tables.o" -o vmlinux
	gzip <vmlinux >payload
	for section in .kernel:vmlinux.strip .data; do
		printf '.section "%s","aw"\n.incbin "payload"\n' $section | as -o wrapper.o
		ld -e 0 -s wrapper.o -o wrapper
		assert_has_the_symbols wrapper
	done
}

@test "what ksym-fold emits comes back from an object, a linked file and a flat one" {
	for count in 1 2 3 600; do
		head -n $((count + 1)) "$BATS_FILE_TMPDIR/rows" >some
		for layout in 2.6 4.6 4.20 6.1-seqs32 6.2 6.4; do
			ksym-fold --emit kallsyms --layout $layout some | as -o tables.o
			ld -e 0 tables.o -o linked
			objcopy -O binary -j .rodata tables.o flat
			for file in tables.o linked flat; do ksym-extract $file | diff - some; done
		done
	done
}

@test "tables that count from 0 come back alone, but need --base inside an image" {
	printf '0 T first\n40 t second\n' | ksym-extract | ksym-fold --emit kallsyms | as -o tables.o
	objcopy -O binary -j .rodata tables.o flat
	assert_lines "$(ksym-extract flat | columns addr)" 0x0000000000000000 0x0000000000000040
	{ zeros 4096 && cat flat; } >Image
	assert_fails 1 'that of its first symbol' ksym-extract Image
	assert_lines "$(ksym-extract --base 0x8000 Image | columns addr)" 0x0000000000008000 0x0000000000008040
}

@test "self-relative tables take their base from the ELF file, or from --base" {
	ksym-fold --emit kallsyms --layout 7.0 --anchor function_0 "$BATS_FILE_TMPDIR/rows" | as -o tables.o
	assert_fails 1 'link the file first' ksym-extract tables.o
	ld -e 0 --defsym function_0=0xffffffff81000000 --section-start .rodata=0xffffffff81200000 tables.o -o linked
	assert_has_the_symbols linked
	objcopy -O binary -j .rodata linked flat
	assert_fails 1 'holds no base address' ksym-extract flat
	assert_has_the_symbols --base ffffffff81200000 flat
}

@test "a base that is left to the boot code comes from the ELF file's relocations" {
	need_commands ld.lld
	printf '.text\n.globl function_0\nfunction_0: .byte 0\n' | as -o text.o
	ksym-fold --emit kallsyms --anchor function_0 "$BATS_FILE_TMPDIR/rows" | as -o tables.o
	ld.lld -pie --no-dynamic-linker -z notext -s -e 0 --image-base 0xffffffff80000000 \
		-Ttext 0xffffffff81000000 text.o tables.o -o vmlinux
	readelf -r vmlinux | grep -q RELATIVE
	assert_has_the_symbols vmlinux
}

@test "a program that links the tables in lists them only with --kallsyms" {
	echo 'int main(void) { return 0; }' | cc -x c - -x none "$BATS_FILE_TMPDIR/tables.o" -o program
	ksym-extract program | grep -qw main
	assert_has_the_symbols --kallsyms program
}

@test "an image without tables, or with damaged ones, prints no symbols" {
	{ zeros 100 && echo 'Linux version 6.1' && echo '1000 T a' | gzip; } | xz >payload
	bzimage payload >vmlinuz
	assert_fails 1 'built without CONFIG_KALLSYMS' ksym-extract vmlinuz
	tables=$BATS_FILE_TMPDIR/tables.o
	for label in num_syms names markers offsets seqs_of_names; do
		cp "$BATS_FILE_TMPDIR/Image" damaged
		offset=$(nm -t d "$tables" | mawk -v name=kallsyms_$label '$3 == name { print $1 + 8192 }')
		bytes 007f007f00 | dd of=damaged bs=1 seek="$offset" conv=notrunc status=none
		assert_fails 1 'do not check out' ksym-extract damaged
		assert_output ''
	done
}

@test "layers and unpacked size have limits" {
	cp "$BATS_FILE_TMPDIR/map" layers
	for _ in {1..9}; do gzip <layers >next && mv next layers; done
	assert_refuses_quickly 100 'more than 8 layers' ksym-extract layers
	# A zstd frame that declares 3 GB.
	bytes 28b52ffda0000000c0010000 >bomb
	assert_refuses_quickly 100 'limit of 2000 MiB' ksym-extract bomb
	# An lzma header that asks for a dictionary of 2 GiB.
	{ bytes 5d00000080ffffffffffffffff && zeros 16; } >dictionary
	assert_refuses_quickly 100 'limit of 1 GiB' ksym-extract dictionary
}

@test "an image is searched for 256 streams" {
	gzip <"$BATS_FILE_TMPDIR/Image" >Image.gz
	for count in 255 256; do
		# shellcheck disable=SC2046
		{ zeros 64 && printf '\x1f\x8b\x08\xff%.0s' $(seq $count) && cat Image.gz; } >after-$count
	done
	assert_has_the_symbols after-255
	assert_refuses_quickly 100 'not an ELF file' ksym-extract after-256
}

# uniform_tables COUNT LENGTH NAMES: the layout of 4.20. Token 1 has 501 bytes, and token 0x61 has one.
uniform_tables() {
	as -o tables.o <<-END
		.data
		.fill $1, 8, 0x1000
		.long $1
		.balign 8
		$3
		marker = 0
		.rept $1 / 256; .long marker; marker = marker + 256 * ($2 + 1); .endr
		.byte 0, 'T'; .fill 500, 1, 'a'; .fill 96, 1, 0; .byte 'a'; .fill 159, 1, 0
		.balign 8
		.short 0, 1
		token = 2
		.rept 96; .short 501 + token; token = token + 1; .endr
		.rept 158; .short 502 + token; token = token + 1; .endr
	END
}

@test "tables of two million symbols come back" {
	mawk 'BEGIN { print "addr\ttype\tname"; srand(1)
		for (i = 0; i < 2000000; i++) printf "0xffffffff8%07x\tT\tf_%x_%x_%x_%x_%x\n", i * 16,
			rand() * 2^30, rand() * 2^30, rand() * 2^30, rand() * 2^30, i }' >many
	ksym-fold --emit kallsyms many | as -o tables.o
	ksym-extract tables.o | cut -f 1,3,4 | cmp - many
}

@test "embedded names and symbols have limits" {
	uniform_tables 8704 255 '.rept 8704; .byte 255; .fill 255, 1, 1; .endr'
	assert_refuses_quickly 100 'names pass the limit of 1 GiB' ksym-extract --kallsyms tables.o
	uniform_tables 16777728 1 '.fill 16777728, 2, 0x6101'
	assert_refuses_quickly 250 'the limit of 16777216 symbols' ksym-extract --kallsyms tables.o
}
