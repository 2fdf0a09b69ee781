#!/usr/bin/env bats
# shellcheck disable=SC2016
load common

# gives [OPTION] 'name|demangled|lang'...
gives() {
	local options=()
	[[ $1 != --* ]] || { options=("$1") && shift; }
	assert_lines "$(printf '%s\n' "${@%%|*}" | sym-demangle "${options[@]}" |
		columns name,demangled,lang)" "$@"
}

leaves_alone() {
	local name rows=()
	for name; do rows+=("$name|$name|"); done
	gives "${rows[@]}"
}

repeat() {
	mawk -v text="$1" -v count="$2" 'BEGIN { while (count-- > 0) printf "%s", text }'
}

# Each parameter is a pair of the one before, so 26 of them come to gigabytes.
doubling_name() {
	local name=_Z1f1p1aS_IS0_S0_E digit
	for digit in {1..9} {A..Q}; do name+=S_IS${digit}_S${digit}_E; done
	echo "$name"
}

# libiberty counts through this name's binder without printing anything.
ENDLESS_NAME=_RNvC1a1fINvC1a1fFGzzzzzzzz_EuE

# vectors FILE OPTION [PATTERN REASON]...: every row passes, unless its line matches a pattern.
# A pattern that excuses nothing is a failure too.
vectors() {
	local file=$SHARED/demangle/$1.tsv options
	read -ra options <<<"$2"
	shift 2
	cut -f 1 "$file" | sym-demangle "${options[@]}" | columns demangled | sed 's/\\\\/\\/g' >got
	assert_equal "$(wc -l <got)" "$(wc -l <"$file")"
	paste "$file" got | mawk -F '\t' '$2 "" != $3 ""' >differing
	for (( ; $#; )); do
		grep -qP -- "$1" differing || fail "no row differs because $2"
		grep -vP -- "$1" differing >rest || true
		mv rest differing
		shift 2
	done
	assert_equal "$(cat differing)" ''
}

SUFFIX_KEPT=('^[^\t]*?(\.[^\t]+)\t([^\t]*)\t\2\1$' 'a suffix stays visible here')
BARE_TYPE=('^([^_\t][^\t]*)\t.*\t\1$' 'a bare type is no symbol')
RUSTC_CONVENTIONS=(
	'^_ZN(?![^\t]*17h[0-9a-f]{16}E)' 'a name without a 16-digit hash is C++'
	'^ZN' 'only Windows tools drop the underscore'
)

@test "each language claims its own names" {
	gives '_ZN4pool4takeEi|pool::take(int)|c++' \
		'_ZN4ring4push17h0123456789abcdefE|ring::push|rust' \
		'_RNvC4ring4push|ring::push|rust' \
		'_D4ring4pushFiZv|ring.push(int)|d' \
		'_Dmain|D main|d' \
		'camlRing__push_12|Ring.push_12|ocaml' \
		'LRing;push(I)V|void Ring.push(int)|java'
}

@test "plain names are copied" {
	leaves_alone main i f.isra.0 pkg__sub _Z _Zork _R _Read _DYNAMIC _GLOBAL_OFFSET_TABLE_ \
		caml caml_call_gc caml_system__code_begin caml_startup.frametable 'camlRing push' \
		Lock 'LRing;' 'LRing;push(I)' 'LRing;push(V)V' 'LRing;push(Q)V' 'LRing;push()Vx' 'L;f()V'
}

@test "suffixes, versions and platform prefixes" {
	gives '_ZN4pool4takeEi.cold|pool::take(int) [clone .cold]|c++' \
		'_Z1fv.isra.0|f() [clone .isra.0]|c++' \
		'_ZL5table.llvm.A53|table.llvm.A53|c++' \
		'_Z1fv@plt|f()@plt|c++' \
		'_ZNSdC2Ev@@GLIBCXX_3.4|std::basic_iostream<char, std::char_traits<char> >::basic_iostream()@@GLIBCXX_3.4|c++' \
		'_RNvC4ring4push$got|ring::push$got|rust' \
		'_RNvC4ring4push.cold|ring::push.cold|rust' \
		'_ZN4a..b4push17h0123456789abcdefE.llvm.12@plt|a::b::push.llvm.12@plt|rust' \
		'_D4ring4pushFiZv.part.0|ring.push(int).part.0|d' \
		'camlRing.push_1@plt|Ring.push_1@plt|ocaml' \
		'._Z1fv|.f()|c++' '__Z1fv|f()|c++' '__RNvC1a1f|a::f|rust' '__D1a1fFZv|a.f()|d' \
		'_camlRing$push_1|Ring.push_1|ocaml'
}

@test "OCaml: every release's separator and escapes" {
	gives 'camlStdlib__List__map_236|Stdlib.List.map_236|ocaml' \
		'camlStdlib__List.map_333|Stdlib.List.map_333|ocaml' \
		'camlStdlib__List$map_333|Stdlib.List.map_333|ocaml' \
		'camlRing__$2b$2e$2b_88|Ring.+.+_88|ocaml' \
		'camlRing.$2b.$2b_277|Ring.+.+_277|ocaml' \
		'camlRing$$2b$2b_1|Ring.++_1|ocaml' \
		'camlRing$$$2b$$2b_1|Ring.++_1|ocaml' \
		"camlRing\$f\$\$27_1|Ring.f'_1|ocaml" \
		"camlRing\$27__f\$27_1|Ring'.f'_1|ocaml" \
		'camlRing$add_12|Ring.add_12|ocaml' \
		'camlRing$21|Ring.21|ocaml' \
		'camlRing.a__b_7|Ring.a__b_7|ocaml' \
		'camlRing___under_102|Ring._under_102|ocaml' \
		'camlRing.$c3$a9t$c3$a9_456|Ring.été_456|ocaml' \
		'camlCaf$c3$a9.f_1|Café.f_1|ocaml' \
		'camlRing.$09$00_1|Ring.\t\x00_1|ocaml' \
		'camlRing|Ring|ocaml'
}

@test "OCaml: what ocamlopt emits" {
	need_commands ocamlopt
	printf '%s\n' 'let plain x = x + 1' 'let (+.+) a b = a * b' 'let ($) f x = f x' \
		"let f' x = x - 1" 'let _under x = x * 3' >my_mod.ml
	ocamlopt -c my_mod.ml
	nm -j my_mod.o | sym-demangle | columns demangled,lang | sed -E 's/_[0-9]+\|/_N|/' >names
	for name in plain_N +.+_N '$_N' "f'_N" _under_N entry; do
		grep -qFx "My_mod.$name|ocaml" names || fail "no $name in $(cat names)"
	done
}

@test "Java: arrays, constructors and generated classes" {
	gives 'LFoo;main([Ljava/lang/String;)V|void Foo.main(java.lang.String[])|java' \
		'LFoo;f([Ljava/lang/String;I)[[J|long[][] Foo.f(java.lang.String[], int)|java' \
		'LFoo;_h(BCDFSZ)La/B;|a.B Foo._h(byte, char, double, float, short, boolean)|java' \
		'La/B$1;<init>()V|void a.B$1.<init>()|java' \
		'La/B;<clinit>()V|void a.B.<clinit>()|java' \
		'La/B$$Lambda$1.0x01;größe()I|int a.B$$Lambda$1.0x01.größe()|java'
}

@test "--no-params and --hashes" {
	gives --no-params '_ZN1n1gIiEET_S1_|n::g<int>|c++' '_Z3fooi.cold|foo.cold|c++' \
		'_Z3fooN1a3$_0E|foo|c++' '_ZN3._01fEv.cold|._0::f.cold|c++' \
		'_ZNSs4sizeEv|std::string::size|c++' '_D4ring4pushMxFPFiZvZv|ring.push|d' \
		'_D4ring9__T4sizeZi|ring.size!()|d' 'La/B;f(I)V|a.B.f|java'
	gives --hashes '_ZN4ring4push17h0123456789abcdefE|ring::push::h0123456789abcdef|rust'
}

@test "only the name column is read, empty names pass, and a second run changes nothing" {
	table 'file|name' '/opt/_Z3bari/|_Z1fv' '_Z3bari|' >in
	sym-demangle in >once
	assert_equal "$(cat once)" \
		"$(table 'file|name|demangled|lang' '/opt/_Z3bari/|_Z1fv|f()|c++' '_Z3bari|||')"
	sym-demangle once | cmp - once
	assert_lines "$(sym-demangle --column file in | columns demangled)" /opt/_Z3bari/ 'bar(int)'
	assert_fails 1 'name' sym-demangle <(table 'a|b' '1|2')
	assert_fails 2 'reads no table' sym-demangle --text --column file in
}

@test "--text replaces names of all languages and no other byte" {
	local form='\xef\xbb\xbf#1 %s+0x1f\r\n\r\n\0<\e[01;32m%s\e[0m@plt>\xff $%s, (%s)\t%s.\n x_Z1fv %s camlA.$0a'
	# shellcheck disable=SC2059
	printf "$form" _Z1fi _RNvC1a1f _D1a1fFZv 'camlA.$2b_1' 'La/B;f([I)V' _Z1gv >in
	# shellcheck disable=SC2059
	printf "$form" 'f(int)' a::f 'a.f()' A.+_1 'void a.B.f(int[])' 'g()' >expected
	sym-demangle --text <in | cmp - expected
	sym-demangle --text in in | cmp - <(cat expected expected)
}

@test "--text answers a line before the next arrives" {
	mkfifo in out
	sym-demangle --text <in >out 3>&- &
	exec 5>in 6<out
	echo 'at _Z1fv' >&5
	read -rt 10 line <&6
	exec 5>&-
	wait $!
	assert_equal "$line" 'at f()'
}

@test "valid names of tens of kilobytes work" {
	local part
	part=$(repeat x 99)
	echo "_ZN$(repeat "99$part" 600)1fEv" | sym-demangle | columns demangled >got
	echo "$(repeat "$part::" 600)f()" | cmp - got
}

@test "a name past a cap is copied with a warning, and its neighbours are not harmed" {
	{
		doubling_name
		echo "$ENDLESS_NAME"
		echo "_D1aFiHQcQe$(repeat HQgQi 40)Zv" # doubles too
		echo "_Z70000$(repeat x 70000)v"
		echo "_D1a$(repeat P 200000)i"
	} >hostile
	sed 'a _Z1fv' hostile | timeout 20 sym-demangle 2>warnings | columns demangled >got
	sed 'a f()' hostile | cmp - got
	assert_equal "$(grep -c 'left mangled' warnings)" 5
	[[ -n ${SYMPIPE_SANITIZED:-} ]] ||
		(ulimit -v 300000 && timeout 20 sym-demangle hostile 2>/dev/null) | columns demangled | cmp - hostile
}

@test "deep nesting gives one result whatever the stack's limit" {
	need_plain_build
	printf '%s\n' "_Z1f$(repeat P 60000)i" "_D1aF$(repeat P 20000)iZv" >deep
	(ulimit -s 512 && sym-demangle deep 2>/dev/null) | columns demangled >got
	printf '%s\n' "$(head -n 1 deep)" "a(int$(repeat '*' 20000))" | cmp - got
}

@test "one costly name may repeat, but very many end the run" {
	yes "$ENDLESS_NAME" | head -n 5000 >same || true
	timeout 20 sym-demangle --text same 2>warnings | cmp - same
	assert_equal "$(wc -l <warnings)" 1

	seq -f "_Z%g$(repeat x 66000)" 300 >many
	run --separate-stderr bash -c 'sym-demangle many >out'
	assert_failure 1
	assert_equal "$(wc -l <out)" 251
	# shellcheck disable=SC2154
	assert_regex "${stderr_lines[10]}" 'many:251: more than 250 names'
}

# bats test_tags=threads
@test "threads change neither output nor warnings" {
	# No endless name here: ThreadSanitizer holds back the signal that would end it.
	{ seq -f '_ZN4pool7f%06gEi' 30000 && seq -f "_Z%g$(repeat x 66000)" 2; } >once
	cat once once >in
	SYMPIPE_THREADS=1 timeout 60 sym-demangle in >one 2>one.warnings
	SYMPIPE_THREADS=4 timeout 60 sym-demangle in >four 2>four.warnings
	cmp one four
	cmp one.warnings four.warnings
	SYMPIPE_THREADS=4 timeout 60 sym-demangle --text in 2>/dev/null | cmp - <(columns demangled <one)
	assert_equal "$(sed -n 30001p one)" "$(table '_ZN4pool7f030000Ei|pool::f030000(int)|c++')"
}

@test "known and new names keep their order, however much they grow, up to a damaged row" {
	need_commands c++filt
	# Each substitution repeats a class of 1,000 letters.
	mawk 'BEGIN {
		long = sprintf("%01000d", 0); gsub(/0/, "x", long)
		for (i = 0; i < 3000; i++)
			print i "\t" (i % 3 == 0 ? "plain" : i % 3 == 1 ? "_Z1f1000" long "S_S_S_S_S_S_S_S_S_" : "_Z5g" 1000 + i "v")
	}' >rows
	{ table 'number|name' && cat rows && table 'a|b|c' '1|_Z1fv'; } >damaged
	assert_fails 1 'damaged:3002: 3 fields' bash -c 'sym-demangle damaged >out'
	cut -f 1,3 out | sed 1d | cmp - <(c++filt --no-recurse-limit <rows)
}

@test "memory stays bounded on distinct names" {
	need_plain_build
	seq -f "_ZN60$(repeat x 60)7f%06gEi" 400000 >in
	(($(peak_kilobytes sym-demangle in) < 32000))
}

@test "equals c++filt on the C++ names of libstdc++, libLLVM and node" {
	for file in "$(g++ -print-file-name=libstdc++.so)" /usr/lib/*/libLLVM-*.so.1 "$(command -v node)"; do
		[[ ! -e $file ]] || { nm -j "$file" 2>/dev/null && nm -jD "$file"; }
	done | grep '^_Z' | grep -vE '17h[0-9a-f]{16}E' >names
	(($(wc -l <names) > 5000))
	c++filt --no-recurse-limit <names >expected
	sym-demangle names | columns demangled | cmp - expected
	sym-demangle --text names | cmp - expected
}

@test "libiberty's vectors" {
	need_shared
	vectors dlang-libiberty ''
	vectors itanium-libiberty '' "${BARE_TYPE[@]}" \
		'\t.*std::(string|ostream).*\t.*std::basic_' 'c++filt spells these out by default'
	vectors itanium-libiberty-noparams --no-params "${BARE_TYPE[@]}" "${SUFFIX_KEPT[@]}"
	vectors rust-libiberty '' "${SUFFIX_KEPT[@]}"
}

@test "rustc-demangle's vectors" {
	need_shared
	vectors rust-rustc-demangle '' "${SUFFIX_KEPT[@]}" "${RUSTC_CONVENTIONS[@]}" \
		'^(_RIC0K[VARQeT]|_RMC0W|_RMC0D.*p1NK)' 'libiberty lacks unstable constants and patterns' \
		'\$u10e1\$|^_RIC0Kc2202' 'libiberty escapes what is not ASCII' \
		'^_RIC0Ko' 'libiberty misprints constants wider than 64 bits'
	vectors rust-rustc-demangle-hash --hashes "${RUSTC_CONVENTIONS[@]}" \
		'^_R.*\[0\]' 'libiberty shows a hash of 0, and types after a colon'
}

@test "perf's vectors" {
	need_shared
	vectors ocaml-perf ''
	vectors java-perf '' 'Object<init>' 'perf leaves out the dot before a constructor'
}
