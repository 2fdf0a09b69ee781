#!/usr/bin/env bats
load common

# nm_rows OPTION... FILE: nm's defined symbols as addr|size|type|name, in table order.
nm_rows() {
	nm -P -p -t x --defined-only --quiet "$@" | mawk '
		function decimal(hex, i, n) {
			for (i = 1; i <= length(hex); i++) n = n * 16 + index("0123456789abcdef", substr(hex, i, 1)) - 1
			return n ? sprintf("%.0f", n) : ""
		}
		NF >= 3 { printf "0x%s%s|%s|%s|%s\n", substr("0000000000000000", length($3) + 1), $3, decimal($4), $2, $1 }'
}

# assert_equals_nm [-D] FILE
assert_equals_nm() {
	nm_rows "$@" >expected
	[[ -s expected ]]
	ksym-extract -p --descriptors --no-debug-file "$@" | columns addr,size,type,name | diff expected -
}

write_program() {
	cat >program.c <<-'END'
		#include <stdio.h>
		int common_block, initialised = 1;
		const int constant = 2;
		__thread int per_thread;
		__attribute__((weak)) int weak_data = 3;
		__attribute__((weak)) int weak_function(void) { return 4; }
		__attribute__((noinline)) static int hidden_helper(void) { return puts("x"); }
		static void *choose(void) { return weak_function; }
		int indirect(void) __attribute__((ifunc("choose")));
		int main(void) { return hidden_helper() + indirect(); }
	END
}

@test "an object file, a program and an archive equal nm" {
	write_program
	cc -fcommon -c program.c
	cc program.o -o program
	cp program.o a_member_with_a_long_name.o
	ar rc library.a program.o a_member_with_a_long_name.o
	for file in program.o program library.a; do assert_equals_nm "$file"; done
	assert_lines "$(ksym-extract library.a | columns name,module | grep ^main)" \
		'main|program.o' 'main|a_member_with_a_long_name.o'
	ksym-extract <(gzip <library.a) | cmp - <(ksym-extract library.a)
	ksym-extract <(cat program) | cmp - <(ksym-extract program)
	assert_equal "$(ksym-extract -u -p program | columns name)" "$(nm -u -p -j program)"
	assert_equal "$(ksym-extract -a program | wc -l)" $(($(nm program | wc -l) + 1))
}

@test "the dynamic symbols of every C library at hand equal nm's, versions included" {
	for file in "$(cc -print-file-name=libc.so.6)" /usr/*-linux-gnu*/lib/{libc.so.6,ld*.so.[0-9]}; do
		[[ ! -e $file ]] || assert_equals_nm -D "$file"
	done
}

@test "PLT entries are where nm puts them, and indirect ones are named too" {
	write_program
	cc program.c -o program
	for file in program /usr/{aarch64,arm,i686,riscv64,s390x,sparc64}-linux-gnu*/lib/libc.so.6; do
		[[ -e $file ]] || continue
		nm_rows -D --synthetic "$file" | grep '|[a-z_][^|]*@plt$' | cut -d '|' -f 1,4 | sort >expected
		[[ -s expected ]]
		assert_equal "$(ksym-extract --plt "$file" | columns addr,name | sort | comm -13 - expected)" ''
	done
	ksym-extract --plt program | columns name | grep -qx indirect@plt
}

@test "on ppc64 each slot that the loader fills has a named stub" {
	for file in /usr/powerpc64{,le}-linux-gnu/lib/libm.so.6; do
		need_file "$file"
		assert_equal "$(ksym-extract --plt "$file" | columns name | sed -n 's/@plt$//p' | sort | comm -13 - <(
			readelf -rW "$file" | mawk '/JMP_SLOT/ { sub(/@.*/, "", $5); print $5 }' | sort))" ''
	done
}

@test "a stripped program finds its debug file by link or build id, and refuses another's" {
	write_program
	cc -g program.c -Wl,--build-id=0xabcdef12 -o full
	cc -g program.c -Wl,--build-id=none -o anonymous
	for name in full anonymous; do
		objcopy --only-keep-debug "$name" "$name.debug"
		objcopy -S --add-gnu-debuglink="$name.debug" "$name" "$name.stripped"
		ksym-extract "$name.stripped" | diff - <(ksym-extract "$name")
	done
	mkdir -p root/.build-id/ab
	mv full.debug root/.build-id/ab/cdef12.debug
	ksym-extract --debug-dir root full.stripped | grep -q hidden_helper

	cp anonymous.debug full.debug
	assert_fails 1 'stripped; install its debug package' ksym-extract full.stripped
	assert_fails 1 'build id abcdef12' ksym-extract full.stripped
	echo >>anonymous.debug
	assert_fails 1 stripped ksym-extract anonymous.stripped
}

@test "MiniDebugInfo adds to the dynamic symbols" {
	write_program
	cc -rdynamic program.c -o program
	objcopy --only-keep-debug program debug
	objcopy -S --keep-symbol=hidden_helper debug mini
	xz mini
	objcopy -S --add-section .gnu_debugdata=mini.xz program small
	diff <(ksym-extract small | grep -w -e hidden_helper -e main) \
		<(ksym-extract program | grep -w -e hidden_helper -e main)
}

@test "more sections than a 16-bit number counts" {
	seq 66000 | mawk '{ printf ".section .text.f%d,\"ax\"\n.globl f%d\nf%d: .byte 0\n", $1, $1, $1 }' | as -o many.o
	assert_equal "$(ksym-extract many.o | columns type,name,section | grep -c '^T|\(f[0-9]*\)|\.text\.\1$')" 66000
	for cut in -100 3000000; do
		assert_fails 1 'the ELF file is cut short' ksym-extract <(head -c $cut many.o)
	done
}

@test "relocations name their symbols in either byte order of mips64" {
	need_commands clang
	echo 'extern int wanted; int *f(void) { return &wanted; }' >uses.c
	for target in mips64 mips64el; do
		clang --target=$target-linux-gnuabi64 -O2 -fPIC -c uses.c
		ins-annotate --object uses.o | grep -qw wanted
	done
}

@test "a compressed symbol or string table is refused" {
	write_program
	cc -c program.c
	for section in .symtab .strtab; do
		eu-elfcompress -q -f -t zlib -n $section -o packed.o program.o
		assert_fails 1 "$section is compressed" ksym-extract packed.o
	done
}

@test "archives in the BSD format are read, and thin ones refused" {
	write_program
	cc -c program.c -o a_member_with_a_long_name.o
	ar rcT thin.a ./*.o
	assert_fails 1 'a thin archive only lists its members' ksym-extract thin.a
	need_commands llvm-ar
	ar rc gnu.a ./*.o
	llvm-ar --format=bsd rc bsd.a ./*.o
	ksym-extract bsd.a | cmp - <(ksym-extract gnu.a)
}

# bats test_tags=threads
@test "threads keep members and files in order, up to the damage in an archive" {
	export SYMPIPE_THREADS=4
	library=$(cc -print-file-name=libstdc++.a)
	assert_equals_nm "$library"
	head -c 3000000 "$library" >short.a
	assert_fails 1 'short.a: offset' ksym-extract -p short.a
	[[ ${#lines[@]} -gt 1000 && $(ksym-extract -p "$library") == "$output"* ]]
	ar x "$library"
	nm -A -p --defined-only --quiet ./*.o | sed -E 's/:.* /|/' >expected
	ksym-extract -p ./*.o | columns object,name | diff expected -
}

@test "a module in each compression is a kernel table with its name" {
	printf '%s\n' '.text' 'init: .byte 0' '.section .modinfo,"a"' '.asciz "license=GPL"' '.asciz "name=demo"' |
		as -o demo.ko
	for compress in cat gzip xz zstd; do
		$compress <demo.ko >packed
		assert_lines "$(ksym-extract packed | columns name,module,section,mode)" 'init|demo|.text|kernel'
	done
}

@test "Thumb functions lose their low bit, and mapping symbols show only on request" {
	need_commands clang
	printf '%s\n' .thumb '.type f,%function' 'f: nop' '.size f,2' '.word 1' >thumb.s
	clang --target=arm-linux-gnueabihf -c thumb.s
	assert_lines "$(ksym-extract thumb.o | columns addr,name)" '0x0000000000000000|f'
	assert_equal "$(ksym-extract -a thumb.o | columns name | cut -c 1-2 | sort | xargs)" "\$d \$t f"
}

@test "local labels are hidden where nm hides them" {
	need_commands clang
	echo 'const char *f(int x) { return x ? "a" : "b"; }' >labels.c
	clang --target=riscv64-linux-gnu -fPIC -c labels.c
	assert_equals_nm labels.o
	ksym-extract -a labels.o | columns name | grep -q '^\.L'
}

@test "a function descriptor gives the address of its code" {
	need_commands clang
	printf '%s\n' '.text' nop '.Lcode: blr' '.section .opd,"aw"' '.globl f' '.type f,@function' \
		'f: .quad .Lcode, 0, 0' '.size f,4' >descriptor.s
	clang --target=powerpc64-linux-gnu -c descriptor.s
	assert_lines "$(ksym-extract descriptor.o | columns addr,type,section)" '0x0000000000000004|T|.text'

	library=/usr/powerpc64-linux-gnu/lib/libc.so.6
	need_file $library
	assert_equal "$(ksym-extract --no-versions $library | columns addr,type,name | grep '|qsort$')" \
		"$(nm_rows -D --synthetic $library | grep '|\.qsort$' | sed 's/||/|/; s/\.//')"
}

@test "inferred sizes end with the section, and --for-resolve keeps its bounds" {
	printf '%s\n' .text 'first: .zero 3' 'last: .zero 5' .data 'value: .zero 2' | as -o bare.o
	assert_lines "$(ksym-extract -p --infer-sizes bare.o | columns name,size)" 'first|3' 'last|5' 'value|2'
	ksym-extract --for-resolve bare.o >rows
	assert_lines "$(ksym-extract --infer-sizes rows | columns name,size | sort)" 'first|3' 'last|5' 'value|2'
}

@test "a file or an archive that is cut short, or only holds ELF files somewhere, says so" {
	write_program
	cc -c program.c
	ar rc library.a program.o
	head -c 1000 program.o >short.o
	assert_fails 1 'short.o: the ELF file is cut short' ksym-extract short.o
	head -c -100 library.a >short.a
	assert_fails 1 'cut short' ksym-extract short.a
	ar rc other.a program.c
	assert_fails 1 'no ELF members' ksym-extract other.a
	{ head -c 512 /dev/zero && gzip <program.o; } >bundle
	assert_fails 1 'not an ELF file' ksym-extract bundle
	assert_fails 1 'no dynamic symbols' ksym-extract -D program.o
}
