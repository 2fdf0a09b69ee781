#!/usr/bin/env bats
# perf-samples --stacks: unwinding by call frame information, and mending frame-pointer chains.
load common
load unwind/stacks

SOURCES=$BATS_TEST_DIRNAME/unwind/programs

# record COPY_SIZE COMMAND...: makes perf.data.
record() {
	need_commands perf
	local buffer options
	export HOME=$PWD # for perf's cache, without which it cannot unwind the vdso
	# A large buffer loses nothing on a loaded machine, but not every user may have one.
	for buffer in 16M 512K; do
		options=(-q -m "$buffer" -e cpu-clock -F 2000 --call-graph "dwarf,$1")
		if perf record "${options[@]}" -N -o probe.data true; then
			perf record "${options[@]}" -o perf.data "${@:2}"
			return
		fi
	done
	skip "perf cannot record here"
}

# build_hosted OUTPUT FLAG...
build_hosted() {
	gcc -O2 -shared -fPIC -o libleaf.so "$SOURCES/library.c" "${@:2}"
	gcc -O2 -fomit-frame-pointer -pthread -o "$1" "$SOURCES/hosted.c" -L. -lleaf -Wl,-rpath,"$PWD" "${@:2}"
}

ask_perf() {
	perf script --no-inline --max-stack 1000 -F comm,ip | perf_stacks >theirs
}

# assert_share PERCENT PART WHOLE: there are at least that many lines in PART, and WHOLE is no trifle.
assert_share() {
	local part whole
	part=$(wc -l <"$2") whole=$(wc -l <"$3")
	((whole >= 100 && part * 100 >= whole * $1)) ||
		fail "only $part of $whole; the others: $(comm -13 "$2" "$3" | uniq -c | sort -rn | head)"
}

assert_like_perf() {
	perf-samples --stacks perf.data >tree.tsv
	our_stacks 1 <tree.tsv >ours
	assert_equal "$(wc -l <ours)" "$(wc -l <theirs)"
	comm -12 ours theirs >equal
	assert_share 99 equal theirs
	sym-resolve <tree.tsv | named_stacks >named
	grep -v CUT named >whole
	assert_share 95 whole named
}

assert_has() {
	local pattern
	for pattern; do grep -Eq "$pattern" named || fail "no stack is like '$pattern'"; done
}

assert_hosted_stacks() {
	assert_has 'recurse use_alloca work main ' '^library_leaf use_plt work ' 'use_vdso work ' \
		'compare .* sort_numbers work ' 'recurse handle_signal .* work '
	grep ' work ' named | grep -v ' main ' >/dev/null || fail "the second thread has no stack"
	! grep -q '^K' named || assert_has '^K .* use_kernel work '
}

@test "C: threads, signals, the vdso, alloca, a PLT and system calls are unwound as by perf" {
	build_hosted hosted
	record 16384 ./hosted 600
	ask_perf
	assert_like_perf
	assert_hosted_stacks
}

@test "a program from gold, which puts the index after .eh_frame, is unwound as by perf" {
	need_commands ld.gold
	build_hosted hosted -fuse-ld=gold
	record 16384 ./hosted 300
	ask_perf
	assert_like_perf
}

@test "C++ is unwound as by perf" {
	g++ -O2 -fomit-frame-pointer -o containers "$SOURCES/containers.cc"
	record 16384 ./containers
	ask_perf
	assert_like_perf
	assert_has '__cxa_throw .*main '
}

@test "Rust is unwound as by perf" {
	need_commands rustc
	rustc -O -C force-frame-pointers=no -o containers "$SOURCES/containers.rs"
	record 16384 ./containers
	ask_perf
	assert_like_perf
	assert_has 'containers4main.* main '
}

@test "the system's python3 is unwound as by perf" {
	need_file /usr/bin/python3
	record 32768 /usr/bin/python3 "$SOURCES/interpret.py" 0.5
	ask_perf
	assert_like_perf
	assert_has '_PyEval_EvalFrameDefault .*Py_BytesMain '
}

@test "a 32-bit program is unwound" {
	{ build_hosted hosted -m32 && ./hosted 0; } || skip "32-bit programs cannot be built or run here"
	# Only perf's cache can have the 32-bit vdso, through which every system call goes.
	record 16384 ./hosted 600
	perf-samples --stacks perf.data | sym-resolve 2>messages | named_stacks >named
	! grep -q 'vdso32.*not found' messages || skip "this perf does not keep the 32-bit vdso"
	# Debian's perf unwinds none of it, so the source is the judge.
	grep -E '(^| )work (main [^ ]+ [^ ]+ _start|[^ ]+ [^ ]+)$' named | grep -v CUT >whole
	assert_share 90 whole named
	assert_hosted_stacks
}

@test "a stack is cut at the limit of frames" {
	# Frames of four bytes: 10,000 fit in the copy.
	cat >deep.s <<-'END'
		.globl _start
		_start: .cfi_startproc; .cfi_undefined eip
		mov $10000, %eax; mov $300000000, %ecx; call down
		mov $1, %eax; xor %ebx, %ebx; int $0x80; .cfi_endproc
		down: .cfi_startproc
		dec %eax; jz 1f; call down; ret
		1: dec %ecx; jnz 1b; ret; .cfi_endproc
	END
	{ gcc -m32 -nostdlib -static deep.s -o deep && ./deep; } || skip "32-bit programs cannot be built or run here"
	record 65528 ./deep
	within 200 perf-samples --stacks perf.data >tree.tsv
	sym-resolve <tree.tsv | named_stacks >named
	assert_equal "$(sed 's/^K //' named | mawk 'NF > 8000 { print NF - 1, $NF }' | sort -u)" '8192 CUT'
}

# Debian's perf does not read .debug_frame, so it gets a twin with .eh_frame: the same code and id.
record_twin() {
	local id=-Wl,--build-id=0x0123456789abcdef0123456789abcdef01234567
	gcc -O2 -shared -fPIC -o libleaf.so "$SOURCES/library.c"
	local build=(gcc -O2 -g -fomit-frame-pointer -pthread "$id" "$SOURCES/hosted.c" -L. -lleaf "-Wl,-rpath,$PWD")
	"${build[@]}" -o hosted
	record 16384 ./hosted 600
	ask_perf
	rm -r .debug
	"${build[@]}" -o hosted -fno-asynchronous-unwind-tables -fno-unwind-tables
}

@test ".debug_frame serves as well, in the program or in a compressed debug file" {
	record_twin
	assert_like_perf
	assert_hosted_stacks

	mkdir -p root/usr/lib/debug/.build-id/01
	objcopy --only-keep-debug --compress-debug-sections hosted \
		root/usr/lib/debug/.build-id/01/23456789abcdef0123456789abcdef01234567.debug
	strip -g hosted
	assert_like_perf

	rm -r root
	perf-samples --stacks perf.data | sym-resolve | named_stacks >named
	assert_has '^recurse CUT$'
	run grep -E '(recurse|use_[a-z]+|work) [^C]' named
	assert_failure 1
}

@test "a short copy of the stack cuts it, and what is left is true" {
	build_hosted hosted
	record 256 ./hosted 400
	run --separate-stderr perf-samples --stacks perf.data
	assert_success
	# shellcheck disable=SC2154
	assert_regex "$stderr" 'stacks \([0-9.]+%\) are cut'
	sym-resolve <<<"$output" | named_stacks >named
	assert_has 'recurse recurse CUT$'
	run grep -Ev '^(K )?(recurse )+(CUT$|use_alloca (CUT$|work )|handle_signal )' <(grep -E '^(K )?recurse ' named)
	assert_failure 1
}

@test "a stack ends, cut, in an object that is missing or has been replaced" {
	build_hosted hosted
	record 16384 ./hosted 400
	rm -r .debug
	perf-samples --stacks perf.data | our_stacks 0 >whole
	for change in 'build_hosted hosted -O1' 'rm hosted'; do
		$change
		perf-samples --stacks perf.data >tree.tsv
		# The program's frames are all roots, and so nothing lies beyond them.
		assert_equal "$(columns object,parent,cut <tree.tsv | grep /hosted | sort -u)" "$PWD/hosted||1"
		our_stacks 0 <tree.tsv >short
		assert_equal "$(not_starting_any whole <short)" ''
	done
}

@test "objects are found beside a capture that is a directory" {
	build_hosted hosted
	record 16384 true
	perf record -q -N --threads -e cpu-clock --call-graph dwarf -o parts.data ./hosted 300 ||
		skip "this perf has no --threads"
	mkdir -p "root$PWD"
	mv hosted "root$PWD"
	perf-samples --stacks parts.data | sym-resolve --archive . | named_stacks >named
	assert_has ' work main '
}

# The call graph of freestanding.c, leaf first. A signal can come anywhere, even in a handler.
CALLS='((leaf )?(recurse )+|(leaf )?use_alloca |((library_leaf|[^ ]*plt[^ ]*) )?use_plt |(system_call )?use_kernel |system_call )?work _start'
HANDLER='((leaf )?handle_signal )?(restore[^ ]*|__kernel_[a-z_]*sig[^ ]*|\?) '

# stored ARCH KIND: the stacks of a capture that record-guest made.
stored() {
	tar -xf "$BATS_TEST_DIRNAME/unwind/$1.tar.xz"
	perf-samples --stacks --comm working "$2.data" >tree.tsv
	sym-resolve --archive . <tree.tsv | named_stacks >named
}

# Each stack is one that the program can have, unless it is cut: at the vdso, which is not stored, or
# where the kernel could not copy the stack.
assert_stored_stacks() {
	stored "$1" dwarf
	assert_equal "$(grep -Ev "^(K )?($HANDLER)*$CALLS\$| CUT\$" named)" ''
	grep -Ev '^(K )?(leaf )?(handle_signal )?\? CUT$' named >without_vdso
	grep -v CUT without_vdso >whole
	assert_share 97 whole without_vdso
	assert_has '^K system_call use_kernel' '^leaf use_alloca' '^library_leaf use_plt' 'recurse recurse'
}

# The guest's perf loses its way in signal frames, and skips the caller of a stub.
assert_like_guest() {
	mawk -v RS= -v ORS='\n\n' '/ _start / && !/handle_signal|restore|plt_call|vdso/' dwarf.txt |
		perf_stacks working >theirs
	our_stacks 1 <tree.tsv | comm -12 - theirs >equal
	assert_share 100 equal theirs
}

@test "arm64: a stored capture is unwound as by the guest's perf, and through a trampoline" {
	assert_stored_stacks arm64
	assert_like_guest
	assert_has 'handle_signal restore .*work'
}

@test "s390x: a stored capture is unwound as by the guest's perf, and through a trampoline" {
	assert_stored_stacks s390x
	assert_like_guest
	assert_has 'handle_signal restore .*work'
}

@test "ppc64el: a stored capture is unwound as by the guest's perf, and through call stubs" {
	assert_stored_stacks ppc64el
	assert_like_guest
	assert_has '^[^ ]*plt[^ ]* use_plt work'
}

@test "armhf: a stored capture is unwound by .debug_frame, where the guest's perf cannot" {
	assert_stored_stacks armhf
	assert_has 'handle_signal restore .*work' 'handle_signal restore_rt .*work'
}

@test "with the guest's vdso, stacks go on through its signal trampoline" {
	need_shared
	for arch in arm64 s390x ppc64el; do
		cp -f "$(guest "$arch")/vdso" .
		assert_stored_stacks "$arch"
		assert_has 'handle_signal __kernel_[a-z_]*sig[^ ]* .*work _start$'
		run grep 'handle_signal . CUT' named
		assert_failure 1
	done
}

@test "stored frame-pointer chains get the leaf's true caller, once" {
	for arch in arm64 ppc64el; do
		stored "$arch" fp
		# The kernel's walk skips the function that a signal interrupted.
		grep -Ev 'handle_signal|restore|^(K )?\? ' named >plain
		grep -E "^(K )?$CALLS \\?\$" plain >right
		assert_share 100 right plain
	done
}

# callers_in ARCH: each of the workload's leaves with its caller.
callers_in() {
	perf-samples --stacks --comm 'hot,crc worker 1' "$(guest "$1")/perf.data" |
		sym-resolve --archive "$(guest "$1")" | named_stacks | sed 's/^K //' | cut -d ' ' -f 1,2 | sort -u |
		grep -E '^(matrix_multiply|crc_byte|hot_crc32|hot_collatz|write|read|getppid|plt_storm|rand) '
}

@test "arm64 and ppc64el: leaves have the callers that the workload's source gives them" {
	need_shared
	for arch in arm64 ppc64el; do
		assert_lines "$(callers_in "$arch")" 'crc_byte hot_crc32' 'getppid syscall_storm' \
			'hot_collatz unnamed_thread' 'hot_crc32 crc_thread' 'matrix_multiply main' 'plt_storm main' \
			'rand sort_numbers' 'read kernel_hash' 'read syscall_storm' 'write kernel_hash'
	done
}

@test "armhf and amd64: frame-pointer chains are the guest's" {
	need_shared
	for arch in armhf amd64; do
		perf_stacks <"$(guest "$arch")/expected/perf.script.txt" >theirs
		perf-samples --stacks "$(guest "$arch")/perf.data" | our_stacks 0 | comm -12 - theirs >equal
		assert_share 100 equal theirs
	done
}

@test "chains that need no mending open no object" {
	need_shared
	need_commands strace
	need_plain_build
	strace -o probe true || skip "strace cannot trace here"
	for arch in amd64 arm64; do
		strace -f -e trace=file -o "$arch" perf-samples --stacks "$(guest "$arch")/perf.data" >/dev/null
	done
	grep -q /opt/hot arm64
	run grep -E '/opt/hot|/root|vdso' <(sed "s|$ROOT||g" amd64)
	assert_failure 1
}
