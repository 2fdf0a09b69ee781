#!/usr/bin/env bats
load common
load capture

@test "a pack gives the recording machine's report after the program is gone" {
	need_perf
	for options in '' -z --threads '--call-graph dwarf'; do
		echo "options: $options"
		busy_program app spin
		rm -rf perf.data*
		# shellcheck disable=SC2086
		perf record -q -N -F 500 -g $options ./app
		capture-report perf.data >expected 2>/dev/null
		capture-pack -o full.tar.zst
		capture-pack --symbols-only -o tables.tar.zst perf.data
		rm app
		assert_equal "$(hottest_name full.tar.zst)" 'spin|ok'
		capture-report full.tar.zst 2>/dev/null | diff expected -
		capture-report tables.tar.zst 2>/dev/null | diff expected -
	done
	assert_equal "$(stat -c %a full.tar.zst)" 600
}

@test "a capture of --threads is packed whole when its header is named" {
	program app 0x1111111111111111 "$(code work 64)"
	capture "mmap start=0x400000 id=1111111111111111 -- $PWD/app" >data
	capture 'shape bare=1' 'sample ip=0x401000' >data.0
	capture-pack -o pack data
	assert_equal "$(hottest_name pack)" 'work|ok'
}

@test "a pipe capture is packed as it is recorded" {
	need_perf
	busy_program app spin
	perf record -q -o - ./app | capture-pack -o - - >pack
	rm app
	assert_equal "$(hottest_name pack)" 'spin|ok'
}

@test "a changed binary is listed and left out, so that it can name nothing later" {
	need_perf
	busy_program app spin
	busy_program other steady
	perf record -q -z -o perf.data sh -c './app; cp app new; mv new app; ./app; ./other'
	capture-pack -o pack.tar.zst 2>stderr
	grep "not packed: $PWD/app: .*has changed" stderr
	capture-report pack.tar.zst 2>/dev/null | columns object,name,status >functions
	grep -x "$PWD/app||mismatch" functions
	grep -x "$PWD/other|steady|ok" functions
}

@test "a file that could not be packed can be added later" {
	local id=0x1111111111111111111111111111111111111111
	program cap/root/present $id "$(code work 64)"
	capture 'mmap start=0x400000 -- /present' 'mmap start=0x700000 -- /absent' 'sample ip=0x401000' 'sample ip=0x701000' >cap/perf.data
	capture-pack -o pack.tar.zst cap
	rm -r cap
	capture-unpack -o cap pack.tar.zst
	assert_lines "$(resolved name)" work ''
	program cap/root/absent $id "$(code added 64)"
	assert_lines "$(resolved name)" work added
}

@test "debug files go with their objects" {
	local id=0x1111111111111111111111111111111111111111
	program full $id '.type hidden_work, %function; hidden_work: .skip 64; .size hidden_work, 64'
	mkdir .debug
	objcopy --only-keep-debug full .debug/app.debug
	objcopy --strip-all --add-gnu-debuglink=.debug/app.debug full app
	capture "mmap start=0x400000 id=${id#0x} -- $PWD/app" 'sample ip=0x401000' >perf.data
	capture-pack -o pack.tar.zst
	rm -r app .debug
	assert_equal "$(hottest_name pack.tar.zst)" 'hidden_work|ok'
}

@test "a packed debug file and its dwz companion still give lines and inlined names" {
	need_commands dwz
	printf '%s\n' 'static inline __attribute__((always_inline)) int a_name_worth_sharing(volatile int *p) {' \
		'int sum = 0; for (int i = 0; i < *p; i++) sum += p[i] * i; return sum; }' \
		'int outer(volatile int *p) { return a_name_worth_sharing(p); }' >app.c
	for id in 11 22; do
		cc -O2 -g -fcf-protection=none -shared -nostdlib -o app$id app.c \
			-Wl,--build-id=0x${id}00000000000001,--section-start=.text=0x1000,-z,max-page-size=0x1000
		objcopy --only-keep-debug app$id app$id.debug
	done
	dwz -m "$PWD/common.debug" app11.debug app22.debug
	objcopy --compress-debug-sections app11.debug
	objcopy --strip-all --add-gnu-debuglink=app11.debug app11
	capture "mmap start=0x400000 id=1100000000000001 -- $PWD/app11" 'sample ip=0x401000' >perf.data
	capture-pack -o pack.tar.zst
	rm app* common.debug
	capture-unpack -o cap pack.tar.zst
	assert_lines "$(perf-samples cap/perf.data | sym-resolve --archive cap --inlines | columns name,line)" \
		'outer|3' 'a_name_worth_sharing|2'
}

@test "a packed debug file of any class and byte order keeps what readelf shows of its lines and symbols" {
	need_shared
	contents() { readelf -Wns --debug-dump=decodedline "$1" | grep -v SECTION; }
	local id binary shown
	for arch in amd64 armhf s390x; do
		binary=$(guest $arch)/root/opt/hot/bin/hot
		id=$(readelf -n "$binary" | sed -n 's/.*Build ID: //p')
		shown=root/usr/lib/debug/.build-id/${id:0:2}/${id:2}.debug
		mkdir -p "$arch/${shown%/*}"
		objcopy --only-keep-debug --compress-debug-sections "$binary" "$arch/$shown"
		objcopy --strip-all "$binary" $arch/root/app
		capture "mmap start=0x400000 id=$id -- /app" 'sample ip=0x401000' | perf-samples |
			capture-collect --archive $arch -o $arch.packed
		contents "$arch/$shown" >expected
		grep -q 'hot\.c' expected
		contents "$arch.packed/$shown" | diff expected -
		run readelf -WS "$arch.packed/$shown"
		assert_output --partial .debug_line
		refute_output --partial .debug_loc
	done
}

@test "with nothing to pack, or a damaged capture, there is no pack" {
	capture 'mmap start=0x400000 -- /absent/app' 'sample ip=0x401000' >perf.data
	assert_fails 1 'nothing to pack' capture-pack -o pack.tar.zst
	# shellcheck disable=SC2154
	assert_regex "$stderr" 'not packed: /absent/app'
	tar -xf "$ROOT/examples/demo/capture.tar.zst"
	assert_fails 1 'would overwrite the capture' capture-pack -o perf.data
	assert_fails 1 'would overwrite the capture' capture-pack -o perf.data .
	assert_fails 1 'No space left' capture-pack -o /dev/full .
	truncate -s 200000 perf.data
	assert_fails 1 'cut short' capture-pack -o pack.tar.zst .
	[[ ! -e pack.tar.zst ]]
}

@test "a recorded path cannot make the packer write outside the pack" {
	local id=0x1111111111111111111111111111111111111111
	program deep/app $id "$(code work 64)"
	mkdir scratch
	capture "mmap start=0x400000 id=${id#0x} -- /../../../../../../../../../..$PWD/deep/../deep/app" 'sample ip=0x401000' >perf.data
	before=$(stat -c %i deep/app)
	TMPDIR=$PWD/scratch capture-pack -o pack.tar.zst
	assert_equal "$(stat -c %i deep/app)" "$before"
	rm -r deep
	assert_equal "$(hottest_name pack.tar.zst)" 'work|ok'
}

@test "tables alone give the guests' functions, hold no code, and are a quarter of perf's size" {
	need_shared
	for arch in amd64 arm64 armhf ppc64el s390x; do
		capture-pack --symbols-only -o $arch.tar.zst "$(guest $arch)" 2>/dev/null
		capture-report $arch.tar.zst 2>/dev/null | diff <(capture-report "$(guest $arch)" 2>/dev/null) -
		capture-unpack -o $arch $arch.tar.zst >/dev/null
		run grep -rlP '^\x7fELF' $arch
		assert_output ''
	done
	for arch in arm64 s390x; do
		peer=$(cat "$SHARED/captures/$arch/perf.data.tar.bz2" "$(guest $arch)/perf.data" | wc -c)
		(($(stat -c %s $arch.tar.zst) * 4 <= peer))
	done
}

@test "a boot image is packed on request, if it is the recorded kernel's" {
	need_shared
	capture-pack --kernel-image "$SHARED/captures/s390x/kernel" -o pack.tar.zst "$(guest s390x)" 2>/dev/null
	tar -xOf pack.tar.zst ./kernel | cmp - "$SHARED/captures/s390x/kernel"
	assert_fails 1 'not of the kernel that ran' capture-pack --kernel-image "$SHARED/captures/armhf/kernel" -o other "$(guest s390x)"
}

# The programs in these packs spend their time in `spin`, which main calls. They were recorded with
# -z, so only the manifest can show that a file is the one that ran.
@test "packs of format 1 open" {
	for pack in "$ROOT"/tests/packs/format-1{,-symbols-only}.tar.zst; do
		assert_equal "$(hottest_name "$pack")" 'spin|ok'
		capture-report -o report "$pack" 2>/dev/null
		grep -F ';main;spin ' report/stacks.folded
	done
}

@test "a manifest counts only in a pack" {
	tar -xf "$ROOT/examples/demo/capture.tar.zst" ./perf.data
	echo 'a list of my own' >manifest.tsv
	perf-samples --stacks perf.data | sym-resolve --archive . >/dev/null
	echo 1 >sympipe-format
	assert_fails 1 "no column 'object'" sym-resolve --archive . </dev/null
}

@test "a pack of a later format is refused" {
	capture-unpack -o later "$ROOT/tests/packs/format-1.tar.zst"
	echo 2 >later/sympipe-format
	assert_fails 1 'has format 2' capture-report later
}

@test "packing needs none of the analysing side's libraries" {
	for name in perf-samples capture-collect; do
		run readelf -d "$SYMPIPE_BUILD/bin/$name"
		assert_output --partial libelf
		refute_output --regexp 'opcodes|libbfd|libarchive'
		run nm "$SYMPIPE_BUILD/bin/$name"
		refute_output --partial cplus_demangle
	done
}
