#!/usr/bin/env bats
# The three inputs, samples, kernels, the view for people and the recipes.
# `run` sets $stderr.
# shellcheck disable=SC2154
load common

ARM64_LIBC=/usr/aarch64-linux-gnu/lib/libc.so.6

# arm64 code, in which every instruction takes 4 bytes: `spin` at 0x10000, `leaf` at 0x10018 and,
# after a gap, a second `leaf`.
make_program() {
	need_commands llvm-mc ld.lld
	llvm-mc -triple aarch64 -filetype obj -o program.o <<-'END'
		.globl spin
		.type spin,%function; .type twirl,%function; .weak twirl
		twirl: spin: adrp x1, counter
		1: ldr x0, [x1, :lo12:counter]
		cbz x0, 1b
		bl leaf
		bl puts
		b leaf
		.size spin,.-spin; .size twirl,.-twirl
		.type leaf,%function
		leaf: ldr x0, 2f
		ret
		2: .quad 0xd65f03c0d65f03c0
		.size leaf,.-leaf
		.data; .quad 0
		counter: .quad 0; .size counter,8
	END
	printf 'nop\n.type leaf,%%function\nleaf: ret\n.size leaf,4\n' | llvm-mc -triple aarch64 -filetype obj -o other.o
	ld.lld -shared --build-id=0x1234abcd --section-start=.text=0x10000 program.o other.o -o program
}

make_c_object() {
	cat >source.cc <<-'END'
		int elsewhere(int); int counter;
		template <class T> struct box { __attribute__((noinline)) static T twice(T x) { return elsewhere(x) * 2; } };
		int entry(int x) {
		face:
			counter += box<int>::twice(x);
			if (counter < 0) goto face;
			return elsewhere(x);
		}
	END
	g++ -O2 -g -fPIC -c source.cc
}

@test "a file: targets through the PLT, data references and literal pools" {
	make_program
	ins-annotate program >all.tsv
	assert_lines "$(head -n 1 all.tsv)" "$(table 'addr|name|offset|mnemonic|operands|kind|flags|target|target_name|comment')"
	assert_lines "$(columns name,offset,kind,flags,target_name,comment <all.tsv | head -n 12)" \
		'spin|0|mov|||' 'spin|4|mov|||counter' 'spin|8|jump|cond|spin+0x4|' 'spin|12|call||leaf|' 'spin|16|call||puts@plt|' \
		'spin|20|jump|tail|leaf|' 'leaf|0|mov|||leaf+0x8' 'leaf|4|ret|||' 'leaf|8|data|||' 'leaf|12|data|||' '||nop|||' 'leaf|0|ret|||'
}

@test "a literal pool is data without its mapping symbol too" {
	make_program
	llvm-objcopy --wildcard -N '$*' program
	assert_lines "$(ins-annotate --symbol leaf program | columns kind)" mov ret data data ret
}

@test "an object file: targets through relocations, also in a compressed module" {
	make_program
	xz -k program.o
	for file in program.o program.o.xz; do
		assert_lines "$(ins-annotate --symbol spin "$file" | columns target,target_name,comment | sed 's/^0x0*//')" \
			'||counter' '||counter' '4|spin+0x4|' '18|leaf|' '|puts|' '18|leaf|'
	done
}

@test "a file from a pipe, as --object, and beside another" {
	make_program
	ins-annotate program >expected
	ins-annotate < <(cat program) | cmp - expected
	ins-annotate --object program </dev/null | cmp - expected
	assert_lines "$(: | ins-annotate --object program --symbol twirl | columns name | uniq -c | xargs)" '6 twirl'
	assert_lines "$(ins-annotate other.o program.o | columns object | uniq)" other.o program.o
}

# bats test_tags=threads
@test "--symbol finds each overload in a large table, on any number of threads" {
	mawk 'BEGIN { for (i = 10000; i < 30000; i++) printf "_Z1f6t%d: ret\n.size _Z1f6t%d,1\n", i, i }' | as -o many.o
	SYMPIPE_THREADS=3 ins-annotate --symbol f many.o | columns name | cmp - <(seq -f '_Z1f6t%g' 10000 29999)
}

@test "among several files, one without code is passed over" {
	printf 'f: ret\n.size f,1\n' | as -o code.o
	printf '.data\n.byte 1\n' | as -o data.o
	assert_lines "$(ins-annotate data.o code.o | columns object,name)" 'code.o|f'
	assert_fails 1 'data.o: this file holds no code' ins-annotate data.o
	assert_fails 1 'none of these files holds code' ins-annotate data.o data.o
}

@test "a file with code may have any distance between newline bytes" {
	printf 'f: ret\n.size f,1\n.data\n.skip 9000000\n' | as -o zeros.o
	assert_lines "$(ins-annotate zeros.o | columns name,kind)" 'f|ret'
	assert_lines "$(ins-annotate <(cat zeros.o) | columns name,kind)" 'f|ret'
}

@test "a pipe that is too long, or has files after it, is refused" {
	make_program
	assert_fails 1 'cannot be a pipe' ins-annotate <(cat program) program
	assert_refuses_quickly 200 'more than 2 GiB' ins-annotate /dev/zero
}

@test "--symbol takes a file's demangled names" {
	cat >names.cc <<-'END'
		namespace n { int f(int) { return 1; } int f(char) { return 2; } struct s { s(); }; s::s() {} }
		extern "C" int g() { return 3; }
		int g(int) { return 4; }
	END
	g++ -c names.cc
	starts() { ins-annotate "${@/#/--symbol=}" names.o | columns offset,name | sed -n 's/^0|//p'; }
	assert_lines "$(starts 'n::f(char)')" _ZN1n1fEc
	assert_lines "$(starts n::f | sort)" _ZN1n1fEc _ZN1n1fEi
	assert_regex "$(starts n::s::s)" '^_ZN1n1sC[12]Ev$'
	assert_lines "$(starts g)" g
	assert_lines "$(starts g 'g(int)' n::f | sort)" _Z1gi _ZN1n1fEc _ZN1n1fEi g
	assert_fails 1 "no function 'n::f(long)'" ins-annotate --symbol 'n::f(long)' names.o
}

@test "objdump's options do not change the rows" {
	make_c_object
	ins-annotate source.o | columns offset,kind,flags,target_name >expected
	grep -q '|call||_Z9elsewherei$' expected
	for options in -dr '-dr --no-show-raw-insn' -drw -drl -drS '-drSl --no-show-raw-insn' -drF '-dr --visualize-jumps'; do
		# shellcheck disable=SC2086
		objdump $options source.o | ins-annotate | columns offset,kind,flags,target_name | diff expected -
	done
	objdump -drC source.o | ins-annotate | columns offset,kind,flags,target_name | diff <(c++filt <expected) -
	need_commands llvm-objdump
	for options in -dr '-dr --no-show-raw-insn' -drSl; do
		# shellcheck disable=SC2086
		llvm-objdump $options source.o | ins-annotate | columns offset,kind,flags,target_name | diff expected -
	done
}

@test "text saved with CRLF, a byte-order mark or no final newline" {
	make_program
	objdump -d program >text
	ins-annotate text >expected
	{ printf '\xef\xbb\xbf' && sed 's/$/\r/' text | head -c -2; } | ins-annotate | cmp - expected
	zstd -c text | ins-annotate | cmp - expected
	assert_lines "$(ins-annotate --symbol spin text | columns name | uniq -c | xargs)" '6 spin'
}

@test "the five filters in a row" {
	need_file "$ARM64_LIBC"
	ksym-extract "$ARM64_LIBC" | ksym-fold | sym-demangle | sym-idlemark | ins-annotate --object "$ARM64_LIBC" >rows.tsv
	# Each function once, whatever its aliases.
	bytes=$(readelf -W --dyn-syms "$ARM64_LIBC" | mawk '$4 ~ /FUNC/ && $7 != "UND" && !seen[$2]++ { sum += $3 } END { print sum }')
	assert_equal "$(columns addr <rows.tsv | sort -u | wc -l)" $((bytes / 4))
	assert_equal "$(wc -l <rows.tsv)" $((bytes / 4 + 1))
	assert_equal "$(columns type,idle,offset,demangled <rows.tsv | grep -c '^T|0|0|abort')" 1
}

@test "symbol rows: aliases, data and missing sizes" {
	make_program
	table 'addr|size|type|name|note' '10000|24|W|twirl|a' '10000|24|T|spin|b' '10018||t|leaf|c' '30000|8|d|counter|d' '||U|puts|e' >rows
	run --separate-stderr ins-annotate --object program rows
	assert_lines "$(columns name,note <<<"$output" | uniq -c | xargs)" '6 spin|b 4 leaf|c'
	assert_equal "$stderr" 'ins-annotate: 2 of 5 rows had no code'
}

@test "a bare list gives every function of each name" {
	make_program
	assert_lines "$(printf 'leaf\ntwirl\nleaf\n' | ins-annotate --object program | columns name,offset | grep '|0$')" 'leaf|0' 'leaf|0' 'twirl|0'
}

sampled_rows() {
	table 'event|comm|cpu|samples|period|ip|addr|name|start|size|file|percent' \
		'a|x|1|1|10|1|10004|spin|10000|24|program|1' 'a|y|1|2|20|2|10004|spin|10000|24|program|1' \
		'a|y|1|4|40|3|1000a|spin|10000|24|program|1' 'b|x|1|8|80|4|10000|spin|10000|24|program|1' \
		'a|x|1|16|160|5|10020|leaf|10018|4|program|1' 'a|x|1|0|0|6|1002c|leaf|1002c|4|program|1' \
		'a|x|1|19|1|7|1|||||1'
}

@test "samples are summed by event and instruction" {
	make_program
	run --separate-stderr ins-annotate <(sampled_rows)
	assert_lines "$(columns event,name,offset,samples,period <<<"$output" | grep -v '|0|0$')" \
		'a|spin|4|3|30' 'a|spin|8|4|40' 'b|spin|0|8|80' 'a|leaf|8|16|160'
	assert_equal "$(wc -l <<<"$output")" $((1 + 6 + 6 + 4 + 1))
	assert_equal "$stderr" 'ins-annotate: 1 of 7 rows, with 38.00% of the samples, had no code: they have no name, or no file (for the kernel, add its boot image with capture-pack --kernel)'
}

@test "only what is true of the whole function is carried" {
	make_program
	sampled_rows | ins-annotate >out.tsv
	assert_lines "$(head -n 1 out.tsv | cut -f 1-10)" "$(table 'event|comm|cpu|samples|period|addr|name|start|size|file')"
	assert_lines "$(columns event,name,comm,cpu <out.tsv | uniq | head -n 2)" 'a|spin||1' 'b|spin|x|1'
}

@test "running it twice changes nothing" {
	make_program
	sampled_rows | head -n 5 | ins-annotate >once.tsv
	ins-annotate once.tsv | cmp - once.tsv
}

@test "captures stay apart, and fewer columns will do" {
	make_program
	assert_lines "$(table 'capture|samples|addr|name|file' 'p|1|10008|spin|program' 'q|2|10008|spin|program' | ins-annotate |
		columns capture,offset,samples | grep -v '|0$')" 'p|8|1' 'q|8|2'
	run --separate-stderr ins-annotate <(table 'samples|start|name|file' '5|10000|spin|program')
	assert_line --index 0 --regexp '^start'
	[[ $stderr == *'where the samples fell'* ]]
}

@test "--object does not lend its code to another file's rows" {
	make_program
	table 'addr|name|mode|build_id' '10000|spin|user|1234abcd' '10018|leaf|kernel|' '10018|leaf|user|9999' '10018|other|user|' \
		'10004|leaf|user|' >rows
	assert_lines "$(ins-annotate --object program rows | columns name | uniq)" spin
	assert_fails 1 'program: has code for none of the 1 rows' ins-annotate --object program <(echo absent)
}

@test "a row's file is opened only if it is a regular file" {
	make_program
	mkfifo pipe
	echo text >text
	run --separate-stderr timeout 10 ins-annotate <(table 'name|file' 'spin|pipe' 'spin|.' 'spin|absent' 'spin|text' 'spin|program')
	assert_success
	assert_equal "${#lines[@]}" 7
	[[ $stderr == *'pipe: not a regular file'*'absent: No such file'*'4 of 5 rows had no code' ]]
}

@test "a debug file names a stripped file's targets" {
	make_program
	llvm-objcopy --only-keep-debug program program.debug
	llvm-objcopy --strip-all program
	assert_lines "$(table 'name|file|debug_file' 'spin|program|program.debug' | ins-annotate | columns target_name | sed -n 4p)" leaf
}

@test "kcore takes its symbols from the kallsyms beside it" {
	need_commands llvm-mc ld.lld
	printf '.globl f, g\nf: call g\n ret\ng: nop\n ret\n' | llvm-mc -triple x86_64 -filetype obj -o code.o
	mkdir kcore_dir
	ld.lld -e f --section-start=.text=0xffffffff9a000000 code.o -o kernel
	llvm-objcopy --strip-sections kernel kcore_dir/kcore
	printf '\4' | dd of=kcore_dir/kcore bs=1 seek=16 conv=notrunc status=none
	printf '%s\n' 'ffffffff9a000000 T _stext' 'ffffffff9a000000 T f' 'ffffffff9a000006 T g' 'ffffffff9a000008 T _etext' >kcore_dir/kallsyms
	assert_lines "$(ins-annotate kcore_dir/kcore | columns name,kind,target_name)" 'f|call|g' 'f|ret|' 'g|nop|' 'g|ret|'
}

@test "errors name the cause" {
	make_program
	assert_fails 2 'known: arc arm arm64 csky loongarch mips powerpc riscv s390 sparc x86' ins-annotate --arch vax program
	assert_fails 1 "stdin:1: give --arch: unknown architecture 'elf32-vax'; known: arc" ins-annotate <<<'a.out: file format elf32-vax'
	assert_fails 1 'stdin:2: no '"'file format'"' line' ins-annotate <<<$'00001000 <f>:\n    1000:\tret'
	assert_fails 1 'colour codes' ins-annotate <(objdump -d --disassembler-color=on program)
	assert_fails 1 'no instructions' ins-annotate <(objdump -h program)
	assert_fails 1 'this is arm64 code, not x86' ins-annotate --arch x86 program
	assert_fails 1 "no function 'absent'" ins-annotate --symbol absent program
	assert_fails 1 'without --object' ins-annotate <<<spin
	assert_fails 1 'stdin:2:' ins-annotate --object program <<<"$(table 'addr|name' 'xyz|spin')"
	assert_fails 1 'absent: No such file' ins-annotate absent
	head -c 2000 program >short
	assert_fails 1 'short: ' ins-annotate short
	ar r library.a program.o 2>/dev/null
	assert_fails 1 'objdump -dr' ins-annotate library.a
	printf '\113\0' | dd of=program bs=1 seek=18 conv=notrunc status=none
	assert_fails 1 "'ELF machine 75'; known: arc" ins-annotate program
	assert_fails 1 'No space left' bash -c 'ins-annotate program.o >/dev/full'
}

@test "the view for people" {
	make_program
	table 'samples|period|addr|name|file' '1|30|10004|spin|program' '1|10|10008|spin|program' '0|0|10018|leaf|program' >rows
	assert_lines "$(ins-annotate --pretty --context 0 rows)" \
		'spin  2 samples' \
		'                   ... 1 without samples' \
		' 75.00%  10004  ┌> ldr     x0, [x1, #'"$(($(nm program | sed -n 's/^.*\(...\) d counter$/0x\1/p')))"']  ; counter' \
		' 25.00%  10008  └─ cbz     x0, 10004 <spin+0x4>' \
		'                   ... 3 without samples'
}

@test "colour on a terminal, unless NO_COLOR is set" {
	need_commands script
	make_program
	NO_COLOR='' script -qec 'ins-annotate --pretty program' /dev/null >painted
	NO_COLOR=1 script -qec 'ins-annotate --pretty program' /dev/null >plain
	assert_equal "$(grep -c $'\033' plain)" 0
	grep -q $'\033\\[1mspin' painted
}

# bats test_tags=threads
@test "the thread count does not show" {
	for library in /usr/arm-linux-gnueabihf/lib/libm.so.6 /usr/aarch64-linux-gnu/lib/libm.so.6 "$(command -v objdump)"; do
		need_file "$library"
		SYMPIPE_THREADS=1 ins-annotate "$library" >one
		SYMPIPE_THREADS=4 ins-annotate "$library" | cmp - one
	done
}

@test "memory does not grow with the output" {
	need_plain_build
	need_commands llvm-mc
	printf 'f: .fill 6000000, 1, 0x90\n' | llvm-mc -triple x86_64 -filetype obj -o code.o
	(($(peak_kilobytes ins-annotate code.o) < 40000))
}

@test "recipes: the call graph, callers and the instruction mix" {
	make_program
	recipes=$ROOT/examples/recipes
	ins-annotate program | "$recipes/call-graph.sh" >calls.dot
	assert_lines "$(grep spin calls.dot | tr -d '\t')" '"spin" -> "leaf"' '"spin" -> "puts@plt"' '"spin" -> "leaf" [style=dashed]'
	assert_lines "$(ins-annotate program | "$recipes/callers.sh" puts | columns name,offset)" 'spin|16'
	assert_lines "$(ins-annotate program | "$recipes/callers.sh" leaf | columns name,offset)" 'spin|12' 'spin|20'
	assert_lines "$(sampled_rows | grep -v ^b | ins-annotate | "$recipes/instruction-mix.sh" | columns mnemonic,period | head -n 3)" \
		'.word|160' 'cbz|40' 'ldr|30'
	need_commands dot
	assert_equal "$(dot -Tplain calls.dot | grep -c '^edge spin')" 3
}

# with_kernel ARCH: the guest's archive in ./capture, with its boot image.
with_kernel() {
	cp -r "$(guest "$1")" capture
	cp "$SHARED/captures/$1"/kernel* capture
}

function_sums() {
	sym-tally --by object,start,name,file "$@" | columns object,start,name,samples,period,file | grep -v '|$' | grep -v '||' | sort
}

@test "guests: instructions add up to their functions, in user code, kernel and modules" {
	need_shared
	for arch in arm64 armhf amd64 s390x ppc64el; do
		with_kernel "$arch"
		perf-samples --tally capture/perf.data | sym-resolve --archive capture >rows.tsv
		ins-annotate rows.tsv >instructions.tsv
		function_sums rows.tsv >expected
		for object in kernel.kallsyms /crypto/ /opt/hot/bin/hot; do grep -qF "$object" expected; done
		function_sums instructions.tsv | diff expected -
		# Wrong code, or the wrong instruction set, would put samples on data or within instructions.
		columns addr,kind <instructions.tsv | grep -v data | cut -d '|' -f 1 | sort -u >starts
		# Only a kernel's patching of itself may, now and then.
		columns addr,name,file <rows.tsv | grep -v '|$' | grep -v '||' | cut -d '|' -f 1 | sort -u >sampled
		(($(comm -23 sampled starts | wc -l) * 100 <= $(wc -l <sampled)))
		rm -r capture
	done
}

@test "guests: user code agrees with perf annotate" {
	need_shared
	need_commands perf
	directory=$(guest arm64)
	perf-samples --tally "$directory/perf.data" | sym-resolve --archive "$directory" >rows.tsv
	for name in matrix_multiply fib; do
		HOME=$PWD perf annotate -f -i "$directory/perf.data" --symfs "$directory/root" --objdump objdump --stdio -n -s "$name" |
			mawk '$2 == ":" && $1 > 0 && $3 ~ /^[0-9a-f]+:$/ { print $3 $1 }' >expected
		[[ -s expected ]]
		ins-annotate --symbol "$name" rows.tsv | columns addr,samples | sed -n 's/^0x0*\(.*\)|\([1-9]\)/\1:\2/p' | diff expected -
	done
}

@test "guests: a running kernel's symbols find their code in its boot image" {
	need_shared
	image=$SHARED/captures/arm64/kernel.zst
	ksym-extract "$(guest arm64)/kallsyms" | ins-annotate --object "$image" --symbol vfs_read >moved.tsv
	start=$(ksym-extract "$image" | columns name,addr | sed -n 's/^vfs_read|//p')
	assert_equal "$(columns addr <moved.tsv | sed -n 1p)" "$start"
	columns kind,target_name <moved.tsv | grep -x 'call|rw_verify_area'
}
