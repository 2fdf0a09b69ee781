#!/usr/bin/env bats
load common

# In outer(), line 9 calls middle(), whose line 6 calls inner(), which stores on line 3.
write_program() {
	cat >p.c <<-'EOF'
		volatile int sink;
		static inline __attribute__((always_inline)) void inner(int x) {
			sink = x;
		}
		static inline __attribute__((always_inline)) void middle(int x) {
			inner(x);
		}
		void outer(int x) {
			middle(x);
		}
		int main(int count, char **words) { outer(count); return !words; }
	EOF
}

write_cpp_program() {
	cat >p.cc <<-'EOF'
		#include <algorithm>
		#include <vector>
		int main(int count, char **) {
			struct local { static int third(std::vector<int> &v) { return v.at(2); } };
			std::vector<int> v(count, 3);
			std::sort(v.begin(), v.end(), [](int a, int b) { return a % 7 < b % 7; });
			return local::third(v);
		}
	EOF
}

# code_addresses FILE [COUNT]: every byte of .text, or so many spread over it.
code_addresses() {
	local start size step
	read -r size start < <(objdump -h "$1" | mawk '$2 == ".text" { print $3, $4 }')
	step=$((0x$size / ${2:-0x$size}))
	# shellcheck disable=SC2046
	printf '0x%016x\n' $(seq "$((0x$start))" "$((step ? step : 1))" "$((0x$start + 0x$size - 1))")
}

# frames FILE < ADDRESSES: a line for each frame, outermost first: inlined function|source|line
frames() {
	sym-resolve --symbols "$1" --lines --inlines | columns inlined,name,source,line |
		sed -E 's/^0\|[^|]*//; s/^1\|//'
}

# The same from LLVM, which doubles a relative build directory, as in ./elf/./elf/rtld.c.
peer_frames() {
	llvm-addr2line -afi -e "$1" | mawk '
		function flush() { for (i = count; i; i--) print (i < count ? names[i] : "") "|" places[i] }
		/^0x/ { flush(); count = 0; next }
		{
			names[++count] = $0
			getline
			sub(/ \(discriminator.*/, ""); sub(/^\?\?:/, ":"); sub(/:0$/, ":")
			match($0, /:[0-9]*$/)
			places[count] = substr($0, 1, RSTART - 1) "|" substr($0, RSTART + 1)
		}
		END { flush() }' | sed -E 's,\|(\./.*)/\1/,|\1/,'
}

# agrees_with_llvm FILE [FILE_FOR_LLVM [COUNT]]. Where there is no line, LLVM may guess a file
# from the symbol table, so only the rest is compared there.
agrees_with_llvm() {
	need_commands llvm-addr2line
	code_addresses "$1" "${3:-}" >addresses
	frames "$1" <addresses | sed 's/|[^|]*|$/||/' >got
	peer_frames "${2:-$1}" <addresses | sed 's/|[^|]*|$/||/' >expected
	grep -q '^[^|].*[0-9]$' expected || fail "nothing is inlined in $1"
	diff expected got | head -n 20
}

# outer_frames FILE: the frames of outer()'s first instruction.
outer_frames() {
	nm "${2:-$1}" | mawk '$3 == "outer" { print $1 }' | frames "$1"
}

assert_whole_chain() {
	assert_lines "$(outer_frames "$@")" "|$PWD/p.c|9" "middle|$PWD/p.c|6" "inner|$PWD/p.c|3"
}

@test "a line, and the calls that were inlined there" {
	write_program
	gcc -O2 -g -fcf-protection=none p.c -o p
	assert_whole_chain p
	assert_equal "$(nm p | mawk '$3 == "outer" { print $1 }' | sym-resolve --symbols p --lines |
		columns source,line)" "$PWD/p.c|3"
}

@test "every DWARF version and compression" {
	write_program
	for flags in -gdwarf-{2,3,4,5} '-g -gdwarf64' '-g -gz=zlib' '-g -gz=zlib-gnu' '-g -flto'; do
		echo "$flags"
		# shellcheck disable=SC2086
		gcc -O2 $flags -fcf-protection=none -rdynamic p.c -o p
		assert_whole_chain p
	done
}

@test "sections compressed with zstd are read, and damaged ones are named" {
	write_program
	gcc -O2 -g -fcf-protection=none p.c -o whole
	objcopy --compress-debug-sections=zstd whole p || skip "objcopy lacks zstd"
	assert_whole_chain p
	objcopy --compress-debug-sections=zlib whole p
	offset=$((0x$(objdump -h p | mawk '$2 == ".debug_info" { print $6 }')))
	printf damage | dd of=p bs=1 seek=$((offset + 40)) conv=notrunc
	code_addresses p >addresses
	assert_fails 1 '.debug_info: damaged zlib data' sym-resolve --symbols p --lines <addresses
	# The middle of the unpacked size.
	printf '\377\377' | dd of=p bs=1 seek=$((offset + 11)) conv=notrunc
	assert_fails 1 'bytes cannot unpack to' sym-resolve --symbols p --lines <addresses
}

@test "no debug information is no error" {
	write_program
	gcc -O2 p.c -o p
	assert_equal "$(outer_frames p)" '||'
}

@test "a separate debug file is used, unless it is another build's" {
	write_program
	gcc -O2 -g -fcf-protection=none p.c -o whole
	objcopy --only-keep-debug whole p.debug
	objcopy --strip-debug --add-gnu-debuglink=p.debug whole p
	assert_whole_chain p
	gcc -O1 -g p.c -o p.debug
	assert_equal "$(outer_frames p)" '||'
}

@test "functions that the linker discarded lend no lines to the code that stays" {
	write_program
	# It is so long that, moved to address 0, it covers all the rest.
	{
		echo 'extern volatile int sink; static inline int twice(int x) { sink = x; return x * sink; }'
		echo 'void unused(int y) {'
		seq -f 'y = twice(y ^ %g);' 900
		echo '}'
	} >unused.c
	# GNU ld gives all its addresses the value 0, and gold their distance from its start.
	for linker in bfd gold; do
		command -v "ld.$linker" || continue
		gcc -O2 -g -fcf-protection=none -fPIE -pie -ffunction-sections -fuse-ld="$linker" \
			-Wl,--gc-sections -Wl,-u,outer -include unused.c p.c -o p
		assert_whole_chain p
		code_addresses p | frames p >got
		refute grep -E 'unused.c|twice' got
	done
}

@test "C++ from gcc equals llvm-addr2line" {
	write_cpp_program
	g++ -O2 -g p.cc -o p
	agrees_with_llvm p
}

@test "C++ from clang, without .debug_aranges, equals llvm-addr2line" {
	need_commands clang++
	write_cpp_program
	clang++ -O2 -g p.cc -o p
	agrees_with_llvm p
}

@test "Rust equals llvm-addr2line" {
	need_commands rustc
	echo 'fn main() { let mut v: Vec<_> = std::env::args().collect(); v.sort(); println!("{v:?}"); }' >p.rs
	rustc -O -g p.rs
	agrees_with_llvm p p 10000
}

@test "other word sizes, byte orders and instruction sizes" {
	need_commands clang ld.lld
	write_program
	for target in aarch64-linux-gnu armv7-linux-gnueabihf powerpc-linux-gnu mips-linux-gnu \
		'riscv64-linux-gnu -mno-relax'; do
		echo "$target"
		# shellcheck disable=SC2086
		clang --target=$target -O2 -g -fuse-ld=lld -nostdlib -static -Wl,-e,main p.c -o p
		agrees_with_llvm p
		eu-elfcompress -q -t zlib -o packed p
		frames packed <addresses | cmp - <(frames p <addresses)
	done
}

@test "a dwz file is used only if its build id fits" {
	need_commands dwz
	write_cpp_program
	g++ -O2 -g p.cc -o whole
	cp whole p
	cp whole twin
	dwz -m shared.debug -r p twin
	agrees_with_llvm p whole

	# libdw, left to itself, would take any file of that name.
	objcopy --remove-section .note.gnu.build-id shared.debug
	frames p <addresses >without
	assert_equal "$(cut -d '|' -f 3 without)" "$(cut -d '|' -f 3 expected)"
	refute grep '^_ZSt' without
}

@test "units that .debug_aranges lacks, or has only after damage, are found too" {
	write_program
	echo 'int first(void) { return 1; }' >first.c
	gcc -O2 -g -fcf-protection=none first.c p.c -o whole
	objcopy --dump-section .debug_aranges=all whole
	for size in 48 52; do
		head -c $size all >some
		objcopy --update-section .debug_aranges=some whole p
		assert_whole_chain p
	done
}

@test "split DWARF gives lines, and its .dwo file is not opened" {
	write_program
	gcc -O2 -g -gsplit-dwarf -fcf-protection=none -c p.c
	gcc p.o -o p
	assert_equal "$(outer_frames p)" "|$PWD/p.c|3"
}

@test "a relocatable file is relocated first" {
	write_program
	echo 'void before(void) { sink = 1; }' >>p.c
	gcc -O2 -g -fcf-protection=none -fno-reorder-functions -c p.c
	assert_whole_chain p.o
}

@test "damaged DWARF is an error that says where" {
	write_program
	gcc -O2 -g p.c -o p
	objcopy --dump-section .debug_line=lines p
	head -c 40 lines >short
	objcopy --update-section .debug_line=short p
	code_addresses p >addresses
	assert_fails 1 '.debug_line: offset 4' sym-resolve --symbols p --lines <addresses
}

@test "the nesting of scopes has a limit" {
	{ echo 'int main(void) {' && seq -f '{ volatile int v%g = 0;' 1001 && printf '}%.0s' {0..1001}; } >deep.c
	gcc -g deep.c -o deep
	nm deep | mawk '$3 == "main" { print $1 }' >address
	assert_refuses_quickly 200 'nest more than 1000 deep' sym-resolve --symbols deep --inlines address
}

@test "the length of a path has a limit" {
	for size in 4095 4096; do
		printf '#line 1 "%s"\nint main(void) { return 0; }\n' "$(printf "%0${size}d" 0)" >long.c
		gcc -g long.c -o "path-$size"
	done
	nm path-4095 | mawk '$3 == "main" { print $1 }' >address
	assert_equal "$(sym-resolve --symbols path-4095 --lines address | columns name,line)" 'main|1'
	assert_refuses_quickly 200 'a path does not end within 4096 bytes' sym-resolve --symbols path-4096 --lines address
}

# bats test_tags=threads
@test "threads index units side by side, to the same result" {
	code_addresses "$SYMPIPE_BUILD/bin/sym-resolve" 40000 >addresses
	SYMPIPE_THREADS=1 frames "$SYMPIPE_BUILD/bin/sym-resolve" <addresses >one
	grep -q 'lib/source/lines\.c' one || skip "built without debug information"
	SYMPIPE_THREADS=4 frames "$SYMPIPE_BUILD/bin/sym-resolve" <addresses | cmp - one
}

@test "10,000 addresses of the C library equal llvm-addr2line" {
	libc=$(realpath "$(gcc -print-file-name=libc.so.6)")
	id=$(readelf -n "$libc" | mawk '/Build ID/ { print $3 }')
	need_file "/usr/lib/debug/.build-id/${id:0:2}/${id:2}.debug"
	agrees_with_llvm "$libc" "$libc" 10000
}
