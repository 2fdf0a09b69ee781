#!/usr/bin/env bats
load common
load capture

OLD=0x1111111111111111111111111111111111111111
NEW=0x2222222222222222222222222222222222222222

# names TABLE ADDRESS...
names() {
	printf '%s\n' "${@:2}" | sym-resolve --symbols "$1" | columns name,offset,status
}

# kernel_capture ANCHOR_ADDRESS LINE...
kernel_capture() {
	mkdir -p cap
	capture "$(kernel_mapping "$1")" "buildid mode=1 id=$KERNEL_ID -- [kernel.kallsyms]" "${@:2}" >cap/perf.data
}

kallsyms() {
	mkdir -p cap
	printf '%s\n' 'ffffffff81000000 T _text' 'ffffffff81000100 T alpha' 'ffffffff81000200 T omega' "$@" >cap/kallsyms
}

# app_capture PATH LINE...: /PATH is mapped at 0x400000 from its start.
app_capture() {
	mkdir -p cap
	capture "mmap time=1 start=0x400000 -- $1" "${@:2}" >cap/perf.data
}

@test "zeroed kallsyms is hidden, but a few zeros are only per-CPU symbols" {
	kernel_capture 0xffffffff81000000 'sample mode=1 ip=0xffffffff81000104'
	kallsyms '0000000000000000 A fixed_percpu_data' '0000000000000000 A __per_cpu_start'
	assert_equal "$(resolved name,status)" 'alpha|unverified'
	echo 'mod 16384 0 - Live 0xffffffffc0001000' >cap/modules
	assert_equal "$(resolved name,status)" 'alpha|ok'
	sed -i 's/^[0-9a-f]*/0000000000000000/' cap/kallsyms
	assert_equal "$(resolved name,status)" '|hidden'
	grep kptr_restrict stderr
	assert_equal "$(names cap/kallsyms ffffffff81000104 2>stderr)" '||hidden'
	grep kptr_restrict stderr
}

@test "another kernel's capture is not named from this one, and the message has its build id" {
	kernel_capture 0xffffffff81000000 "host -- $(uname -n)" 'sample mode=1 ip=0xffffffff81000104' 'sample mode=1 ip=0xffffffff81100000'
	assert_lines "$(resolved name,status)" '|no-object' '|no-object'
	assert_equal "$(grep -c "$KERNEL_ID" stderr)" 1
}

@test "KASLR is undone by the capture's anchor" {
	kernel_capture 0xffffffff9a000000 'sample mode=1 ip=0xffffffff9a000104'
	kallsyms
	assert_equal "$(resolved addr,name,start,size,offset,status)" '0xffffffff81000104|alpha|0xffffffff81000100|256|4|unverified'
	assert_equal "$(perf-samples cap/perf.data | sym-resolve --symbols cap/kallsyms | columns name,offset)" 'alpha|4'
}

@test "a table that cannot be the recorded kernel's is a mismatch" {
	kallsyms
	kernel_capture 0xffffffff9a000198 'sample mode=1 ip=0xffffffff9a000304'
	assert_equal "$(resolved name,status)" '|mismatch'
	kernel_capture 0xffffffff81000000 'sample mode=1 ip=0xffffffff81000104'
	printf '\4\0\0\0\4\0\0\0\3\0\0\0GNU\0\1\2\3\4' >cap/kernel-notes
	assert_equal "$(resolved name,status)" '|mismatch'
	rm cap/kernel-notes
	sed -i 's/_text/other/' cap/kallsyms
	assert_equal "$(resolved name,status)" '|mismatch'
	grep 'has no _text' stderr
}

@test "a table whose kernel ends elsewhere than the recorded one is a mismatch, even without KASLR" {
	kernel_capture 0xffffffff81000000 'sample mode=1 ip=0xffffffff81000104'
	echo 'dummy 4096 0 - Live 0xffffffffc0000000' >cap/modules
	# The mapping ends at ffffffff82000000: at the end of the text, of the data, or at a module.
	for ends in '82000000 83000000 alpha|ok' '81800000 82000000 alpha|ok' '81400000 81800000 alpha|ok' \
		'82000040 83000000 |mismatch' '81ffffc0 83000000 |mismatch' '81800000 81ffffc0 |mismatch'; do
		read -r text data expected <<<"$ends"
		kallsyms "ffffffff$text T _etext" "ffffffff$data D _edata"
		assert_equal "$(resolved name,status)" "$expected"
	done
	# A table of functions alone does not show where the data ends.
	kallsyms 'ffffffff81800000 T _etext'
	assert_equal "$(resolved name,status)" 'alpha|ok'
}

@test "a kernel that the capture does not place is named only from the table saved with it" {
	kallsyms
	capture 'sample mode=1 ip=0xffffffff81000104' >cap/perf.data
	assert_equal "$(resolved object,name,status)" '|alpha|unverified'
}

@test "modules move on their own, and their lines may be in any order" {
	kallsyms $'ffffffffc0002000 t late\t[my_mod]' $'ffffffffc0001000 t early\t[my_mod]' $'ffffffffc0009000 t alien\t[other]'
	for base in c0001 c0777; do
		kernel_capture 0xffffffff9a000000 "mmap mode=1 pid=-1 start=0xffffffff${base}000 size=0x9000 -- /lib/my-mod.ko.xz" \
			"sample mode=1 ip=$((0xffffffff${base}000 + 8))" "sample mode=1 ip=$((0xffffffff${base}000 + 0x1004))"
		rm -f cap/modules
		assert_lines "$(resolved object,name,offset)" '[my_mod]|early|8' '[my_mod]|late|4'
		echo 'my_mod 16384 0 - Live 0xffffffffc0001000 (O)' >cap/modules
		assert_lines "$(resolved name,offset)" 'early|8' 'late|4'
	done
	kernel_capture 0xffffffff9a000000 'mmap mode=1 pid=-1 start=0xffffffffc0777000 size=0x9000 -- [my_mod]' \
		'sample mode=1 ip=0xffffffffc077f000' 'sample mode=1 ip=0xffffffffc0009004'
	assert_lines "$(resolved name)" '' ''
}

@test "a module's file with the right id outranks a table of another build" {
	need_shared
	cp -r "$(guest armhf)" cap
	resolved object,name | grep sha3 >expected
	# Swap the places of two functions.
	sed -i 's/ crypto_sha3_update\t/ other\t/; s/ crypto_sha3_init\t/ crypto_sha3_update\t/' cap/kallsyms
	resolved object,name | grep sha3 | diff expected -
}

@test "a module is not named from a table that its kernel's mapped id rules out" {
	kallsyms $'ffffffffc0001000 t early\t[mod]'
	printf '\4\0\0\0\4\0\0\0\3\0\0\0GNU\0\1\2\3\4' >cap/kernel-notes
	capture "mmap mode=1 pid=-1 start=0xffffffff81000000 offset=0xffffffff81000000 id=$KERNEL_ID -- [kernel.kallsyms]_text" \
		'mmap mode=1 pid=-1 start=0xffffffffc0001000 -- [mod]' 'sample mode=1 ip=0xffffffffc0001000' >cap/perf.data
	assert_equal "$(resolved name,status)" '|mismatch'
}

@test "a JIT map written after the recording counts only while its process lives" {
	sleep 30 3>&- &
	local pid=$! map=/tmp/perf-$!.map
	mkdir cap
	sleep 0.05
	capture "host -- $(uname -n)" "mmap pid=$pid start=0x5000 -- //anon" "sample pid=$pid ip=0x5000" >cap/perf.data
	sleep 0.05
	echo '5000 10 compiled' >"$map"
	alive=$(resolved name,status)
	kill $pid
	wait $pid || true
	gone=$(resolved name,status)
	rm "$map"
	assert_equal "$alive $gone" 'compiled|unverified |mismatch'
}

@test "a BPF program is named by the capture, until it is unloaded" {
	kernel_capture 0xffffffff81000000 'ksymbol time=1 start=0xffffffffc0005000 size=64 -- bpf_prog_0123456789abcdef_drop' \
		'sample time=2 mode=1 ip=0xffffffffc0005010' \
		'ksymbol time=3 start=0xffffffffc0005000 size=64 gone=1 -- bpf_prog_0123456789abcdef_drop' \
		'sample time=4 mode=1 ip=0xffffffffc0005010'
	assert_lines "$(resolved name,offset,status)" 'bpf_prog_0123456789abcdef_drop|16|ok' '||no-object'
}

@test "a kernel filed under vmlinux and mapped without the exec bit is one object" {
	mkdir -p "cap/.build-id/00/${KERNEL_ID:2}"
	kallsyms
	mv cap/kallsyms "cap/.build-id/00/${KERNEL_ID:2}"
	capture "buildid mode=1 id=$KERNEL_ID -- /usr/lib/debug/boot/vmlinux-6.1" \
		'mmap mode=1 pid=-1 prot=0 start=0xffffffff9a000000 offset=0xffffffff9a000000 -- [kernel.kallsyms]_text' \
		'sample mode=1 ip=0xffffffff9a000104' >cap/perf.data
	assert_equal "$(resolved object,build_id,name,status)" "[kernel.kallsyms]|$KERNEL_ID|alpha|ok"
}

@test "kcore_dir gives the table and the code" {
	kernel_capture 0xffffffff81000000 'sample mode=1 ip=0xffffffff81000104'
	kallsyms
	mkdir cap/kcore_dir
	mv cap/kallsyms cap/kcore_dir
	echo code >cap/kcore_dir/kcore
	assert_equal "$(resolved name,file,status)" 'alpha|cap/kcore_dir/kcore|ok'
	mv cap/perf.data cap/data
	assert_equal "$(capture-report cap | columns name,status)" 'alpha|ok'
}

@test "an address far past the last symbol has none" {
	kallsyms
	assert_lines "$(names cap/kallsyms ffffffff81000204 fffffffff1000000 ffffffff80000000)" \
		'omega|4|unverified' '||no-symbol' '||no-symbol'
}

@test "a list of addresses is read as an oops prints them" {
	kallsyms
	assert_lines "$(names cap/kallsyms 0xFFFFFFFF81000104 '[<ffffffff81000108>]' $' ffffffff8100010c\r')" \
		'alpha|4|unverified' 'alpha|8|unverified' 'alpha|12|unverified'
	assert_equal "$(echo ffffffff9a000104 | sym-resolve --symbols cap/kallsyms --slide 0x19000000 | columns name)" alpha
	assert_fails 1 "stdin:2: ip: 'alpha+4' is not a hex number" sym-resolve --symbols cap/kallsyms <<<$'10\nalpha+4'
	assert_fails 1 'needs --symbols' sym-resolve <<<10
	assert_fails 1 'absent: No such file' sym-resolve --symbols absent <<<10
}

@test "a gap after a sized symbol has no name; after one without a size it is a guess" {
	program sized "$OLD" "$(code pub 16)" '.org 0x100' "$(code next 16)"
	assert_lines "$(names sized 100f 1080)" 'pub|15|unverified' '||no-symbol'
	program sizeless "$OLD" '.globl pub; .type pub, %function; pub:' '.org 0x100' "$(code next 16)"
	assert_equal "$(names sizeless 1080)" 'pub|128|guessed'
}

@test "a strong symbol wins over a weak alias, in either order" {
	printf '%s\n' '0000000000002000 W mix' '0000000000002000 T mix_generic' '0000000000002100 T end' >one
	tac one >other
	assert_equal "$(names one 2004)$(names other 2004)" 'mix_generic|4|unverifiedmix_generic|4|unverified'
	assert_equal "$(ksym-extract one | grep -c mix)" 2
}

@test "two static functions of one name are two rows" {
	printf '%s\n' '0000000000001000 t init' '0000000000001100 t init' '0000000000001200 T end' >map
	table 'ip|object|samples|period' '1004|a|1|1' '1104|a|1|1' '1108|a|1|1' >rows
	assert_lines "$(sym-resolve --symbols map rows | sym-tally --by object,start,name | columns name,samples)" 'init|2' 'init|1'
}

@test "code is found through the real file's segments, also where offsets and addresses differ" {
	mkdir -p cap/root/opt
	printf '%s\n' .text "$(code first 0x100)" "$(code second 0x100)" .bss '.skip 0x100000' >app.s
	echo 'SECTIONS { . = 0x200; .note : { *(.note*) } .bss : { *(.bss) } . = 0x201900; .text : { *(.text) } }' >layout
	cc app.s -nostdlib -static -Wl,-T,layout,-e,first,--build-id="$OLD" -o full 2>/dev/null
	offset=$(objdump -h full | mawk '$2 == ".text" { print "0x" $6 }')
	objcopy --only-keep-debug full cap/root/opt/app.debug
	objcopy --strip-all --add-gnu-debuglink=cap/root/opt/app.debug full cap/root/opt/app
	app_capture /opt/app "buildid id=${OLD#0x} -- /opt/app" "sample ip=$((0x400000 + offset + 0x135))"
	assert_equal "$(resolved addr,name,offset,file,debug_file,status)" \
		'0x0000000000201a35|second|53|cap/root/opt/app|cap/root/opt/app.debug|ok'
	program cap/root/opt/app.debug "$NEW" "$(code impostor 0x300000)"
	assert_equal "$(resolved name,status)" '|no-symbol'
	grep 'install debug files' stderr
}

@test "places that repeat and places that do not get the same names" {
	program cap/root/app "$OLD" "$(code wide 0x40000)"
	app_capture /app 'sample ip=0x401000'
	perf-samples cap/perf.data | columns object,build_id >object
	{ seq 0 199999 && seq 0 299999 | mawk '{ print $1 % 100 }' && seq 0 50000; } >offsets
	{
		table 'object|build_id|ip|file_offset'
		mawk -v object="$(<object)" '{ printf "%s|%x|%x\n", object, 4198400 + $1, 4096 + $1 }' offsets | tr '|' '\t'
	} >rows
	SYMPIPE_THREADS=1 sym-resolve --archive cap rows | columns name,offset | cmp - <(sed 's/^/wide|/' offsets)
}

@test "a return address belongs to the function before it" {
	program cap/root/app "$OLD" "$(code caller 16)" "$(code bystander 16)"
	app_capture /app "sample ip=0x401010 chain=$USER_CONTEXT,0x401010,0x401010"
	assert_lines "$(resolved caller,name,offset --stacks)" '1|caller|16' '0|bystander|0'
}

@test "Thumb bits and mapping symbols name nothing" {
	need_commands llvm-mc
	printf '%s\n' .thumb '.type first,%function; first: nop; nop; .word 0; .size first,8' \
		'.type second,%function; second: nop; nop; .word 0; .size second,8' | llvm-mc -triple armv7 -filetype obj -o arm.o
	assert_lines "$(names arm.o 4 8 c)" 'first|4|unverified' 'second|0|unverified' 'second|4|unverified'
}

@test "a function descriptor stands for its code" {
	local libc=/usr/powerpc64-linux-gnu/lib/libc.so.6
	need_file $libc
	address=$(nm -D --synthetic $libc | mawk '$3 ~ /^\.qsort_r(@|$)/ && !seen++ { print $1 }')
	assert_regex "$(names $libc "$address")" '^\.?qsort_r\|0\|'
}

@test "later entries of a JIT map cover earlier ones" {
	app_capture //anon 'mmap time=1 start=0x5000 size=0x1000 -- //anon' 'sample ip=0x5050' 'sample ip=0x5090'
	assert_lines "$(resolved name,status)" '|no-object' '|no-object'
	printf '%s\n' '5000 100 old' '5040 40 new name' >cap/perf-1.map
	assert_lines "$(resolved object,name,offset)" '/tmp/perf-1.map|new name|16' '/tmp/perf-1.map|old|144'
}

@test "a replaced binary is a mismatch, in the archive and on this machine" {
	program cap/root/opt/app "$NEW" "$(code impostor 64)"
	app_capture /opt/app "buildid id=${OLD#0x} -- /opt/app" 'sample ip=0x401000' 'sample ip=0x401001'
	assert_lines "$(resolved name,file,status)" '||mismatch' '||mismatch'
	assert_equal "$(grep -c "${OLD#0x}.*${NEW#0x}" stderr)" 1

	mv cap/root/opt/app app
	rm -r cap/root
	app_capture "$PWD/app" "buildid id=${OLD#0x} -- $PWD/app" 'sample ip=0x401000'
	assert_equal "$(resolved name,status)" '|mismatch'
	program app "$OLD" "$(code original 64)"
	assert_equal "$(resolved name,status)" 'original|ok'
}

@test "with ids in the mappings, each process gets its own version" {
	program cap/root/app "$NEW" "$(code new 64)"
	program "cap/app/${OLD#0x}/elf" "$OLD" "$(code old 64)"
	mkdir -p cap/.build-id/11
	ln -s "../../app/${OLD#0x}" "cap/.build-id/11/${OLD:4}"
	capture "mmap pid=1 start=0x400000 id=${OLD#0x} -- /app" "mmap pid=2 start=0x400000 id=${NEW#0x} -- /app" \
		'sample pid=1 ip=0x401000' 'sample pid=2 ip=0x401000' >cap/perf.data
	assert_lines "$(resolved name,status)" 'old|ok' 'new|ok'
	cp cap/root/app "cap/app/${OLD#0x}/elf"
	assert_lines "$(resolved name,status)" '|mismatch' 'new|ok'
}

@test "the header's id is not taken for a file that was replaced during the recording" {
	program cap/root/app "$NEW" "$(code new 64)"
	capture "buildid id=${NEW#0x} -- /app" \
		'mmap time=1 pid=1 start=0x400000 inode=5 -- /app' 'sample time=2 pid=1 ip=0x401000' round round round \
		'mmap time=3 pid=2 start=0x400000 inode=6 -- /app' 'sample time=4 pid=2 ip=0x401000' >cap/perf.data
	assert_lines "$(resolved name,status)" '|mismatch' 'new|ok'
	assert_lines "$(resolved name,status --tally)" '|mismatch' 'new|ok'
}

@test "a program that is overwritten in place during the recording has no names, also from a pack" {
	program app "$NEW" "$(code new 64)"
	program library "$OLD" "$(code work 64)"
	# Records count from boot. The capture ends after the overwriting.
	overwritten() {
		capture "host -- $(uname -n)" "buildid id=${NEW#0x} -- $PWD/app" "buildid id=${OLD#0x} -- $PWD/library" \
			"mmap time=$1 start=0x400000 $(stat -c 'major=%Hd minor=%Ld inode=%i' app) -- $PWD/app" \
			"mmap time=$1 start=0x7000000 -- $PWD/library" "sample time=$1 ip=0x401000" "sample time=$1 ip=0x7001000" \
			>perf.data
		touch -d '+200 seconds' app
		touch -d '+300 seconds' perf.data
	}
	now=$(cut -d . -f 1 /proc/uptime)
	overwritten $(((now + 250) * 10 ** 9))
	assert_lines "$(perf-samples perf.data | sym-resolve | columns name,status)" 'new|ok' 'work|ok'
	overwritten $(((now + 100) * 10 ** 9))
	assert_lines "$(perf-samples perf.data | sym-resolve | columns name,status)" '|mismatch' 'work|ok'

	capture-pack -o pack.tar perf.data
	mkdir cap && tar -C cap -xf pack.tar
	# On another machine the row has the header's id, and the successor may be at hand.
	touch -d '+400 seconds' app
	assert_lines "$(resolved build_id,status)" "${NEW#0x}|mismatch" "${OLD#0x}|ok"
}

@test "overwriting with an older date shows too, but a link from perf's cache is no overwriting" {
	program app "$NEW" "$(code new 64)"
	[[ $(stat -c %W app) != 0 ]] || skip "this file system keeps no birth times"
	capture "host -- $(uname -n)" "buildid id=${NEW#0x} -- $PWD/app" \
		"mmap time=1 start=0x400000 $(stat -c 'major=%Hd minor=%Ld inode=%i' app) -- $PWD/app" \
		'sample time=1 ip=0x401000' >perf.data
	touch -d '+300 seconds' perf.data
	sleep 0.05
	ln app cached
	assert_lines "$(perf-samples perf.data | sym-resolve | columns name,status)" 'new|ok'
	rm cached
	touch -d yesterday app
	assert_lines "$(perf-samples perf.data | sym-resolve | columns name,status)" '|mismatch'
}

@test "a program that is built or copied before it runs, or rebuilt after the recording, keeps its names" {
	need_perf
	busy_program original first_version
	for _ in new existing; do
		perf record -q -e cpu-clock -o perf.data sh -c 'cp original app; sleep 0.2; ./app'
		assert_equal "$(hottest_name perf.data)" 'first_version|ok'
	done
	rm app
	busy_program app second_version
	cp perf.data copy.data
	assert_equal "$(hottest_name copy.data)" 'first_version|ok'
}

@test "without an id, the archive's file is unverified and this machine's needs its inode" {
	program app "$OLD" "$(code work 64)"
	mapping="mmap start=0x400000 $(stat -c 'major=%Hd minor=%Ld' app)"
	sample="sample time=$((1 << 62)) ip=0x401000"
	mkdir cap
	record() { capture "$@" "$sample" >cap/perf.data; }
	record "host -- $(uname -n)" "$mapping inode=$(stat -c %i app) -- $PWD/app"
	assert_equal "$(resolved name,status)" 'work|ok'
	sleep 0.05
	touch app
	assert_equal "$(resolved name,status)" '|mismatch'
	record "host -- $(uname -n)" "$mapping inode=1 -- $PWD/app"
	assert_equal "$(resolved name,status)" '|mismatch'
	record "$mapping inode=$(stat -c %i app) -- $PWD/app"
	assert_equal "$(resolved name,status)" '|no-object'
	program "cap/root$PWD/app" "$OLD" "$(code work 64)"
	assert_equal "$(resolved name,status)" 'work|unverified'
}

@test "a deleted program, a library that is only a caller and a short id are resolved and packed" {
	program cap/root/opt/app "$OLD" "$(code work 64)"
	program cap/root/lib/only.so 0x0102030405060708 "$(code calling 64)"
	app_capture '/opt/app (deleted)' "buildid id=${OLD#0x} -- /opt/app (deleted)" \
		'mmap time=1 start=0x700000 -- /lib/only.so' 'buildid id=0102030405060708 padded=1 -- /lib/only.so' \
		"sample ip=0x401000 chain=$USER_CONTEXT,0x401000,0x701008"
	frames=('0102030405060708|calling|ok' "${OLD#0x}|work|ok")
	assert_lines "$(resolved build_id,name,status --stacks)" "${frames[@]}"
	capture-pack -o pack.tar.zst cap
	rm -r cap
	capture-unpack -o cap pack.tar.zst
	assert_lines "$(resolved build_id,name,status --stacks)" "${frames[@]}"
}

@test "a 32-bit program's vdso is not the 64-bit one" {
	program cap/vdso "$OLD" "$(code vdso_clock 64)"
	capture 'mmap pid=1 start=0x7f0000000000 -- [vdso]' 'mmap pid=2 start=0xf7000000 -- [vdso]' \
		'sample pid=1 ip=0x7f0000001000' 'sample pid=2 ip=0xf7001000' >cap/perf.data
	assert_lines "$(resolved object,name)" '[vdso]|vdso_clock' '[vdso32]|'
}

@test "no link or recorded path leads out of the archive, and a FIFO is not opened" {
	program outside/app "$OLD" "$(code secret 64)"
	program cap/root/real/app "$OLD" "$(code inside 64)"
	ln -s "$PWD/outside/app" cap/root/absolute
	ln -s ../../outside cap/root/relative
	ln -s loop cap/root/loop
	ln -s /real cap/root/lib
	mkfifo cap/root/fifo cap/kallsyms
	local lines=("$(kernel_mapping 0xffffffff81000000)" 'sample mode=1 ip=0xffffffff81000000') pid=1
	for path in /absolute /relative/app /../../outside/app /loop /fifo /lib/app; do
		lines+=("mmap pid=$((++pid)) start=0x400000 -- $path" "sample pid=$pid ip=0x401000")
	done
	capture "${lines[@]}" >cap/perf.data
	assert_lines "$(resolved name,file)" '|' '|' '|' '|' '|' '|' 'inside|cap/root/real/app'
	rm -r cap/root
	ln -s ../outside cap/root
	app_capture /app 'sample ip=0x401000'
	assert_equal "$(resolved name)" ''
}

@test "a damaged object costs only its own names" {
	program cap/root/good "$OLD" "$(code work 64)"
	head -c 30 cap/root/good >cap/root/bad
	app_capture /bad 'mmap start=0x700000 -- /good' 'sample ip=0x401000' 'sample ip=0x701000'
	assert_lines "$(resolved name,status)" '|no-object' 'work|unverified'
	grep cap/root/bad stderr
}

@test "inlined functions become frames of the tree, and keep its sums" {
	mkdir -p cap/root
	printf '%s\n' 'static inline __attribute__((always_inline)) void inner(volatile int *p) {' '*p = 1;' '}' \
		'void outer(volatile int *p) {' 'inner(p);' '}' >app.c
	cc -O2 -g -fcf-protection=none -shared -nostdlib -Wl,--section-start=.text=0x1000,-z,max-page-size=0x1000 app.c -o cap/root/app
	app_capture /app "sample ip=0x401000 period=7 chain=$USER_CONTEXT,0x401000,0x401001"
	assert_lines "$(perf-samples --stacks cap/perf.data | sym-resolve --archive cap --inlines | columns frame,parent,name,line,period)" \
		'1||outer|5|0' '2|1|inner|2|0' '3|2|outer|5|0' '4|3|inner|2|7'
	perf-samples --stacks cap/perf.data | sym-resolve --archive cap --inlines >once
	sym-resolve --archive cap --inlines once | cmp - once
	# Rows that found no file are expanded when it turns up.
	perf-samples --stacks cap/perf.data | sym-resolve --inlines | sym-resolve --archive cap --inlines | cmp - once
	assert_fails 1 'give --inlines' sym-resolve --archive cap once
}

# bats test_tags=threads
@test "the result is the same on any number of threads, and when resolved twice" {
	tar -xf "$ROOT/examples/demo/capture.tar.zst"
	perf-samples perf.data perf.data perf.data >rows
	SYMPIPE_THREADS=1 sym-resolve --archive . rows >one 2>one.stderr
	SYMPIPE_THREADS=8 sym-resolve --archive . rows >many 2>many.stderr
	cmp one many
	cmp one.stderr many.stderr
	sym-resolve --archive . one 2>/dev/null | cmp - one
}

# Prints how many samples the guest named, and how many of those have its name or an alias of it.
agreement() {
	paste -d '|' <(sed -E 's/.*: +[0-9a-f]+ (.*) \(.*/\1/; s/\+0x/|/; /\|/!s/$/|/' "$1") - | mawk -F '|' '
		$1 != "[unknown]" { named++; same += $3 != "" && ($1 == $3 || $2 == sprintf("%x", $4)) }
		END { print named, same }'
}

@test "all fifteen guest captures agree with the guest's perf" {
	need_shared
	for arch in amd64 arm64 armhf ppc64el s390x; do
		directory=$(guest $arch)
		for shape in perf perf-z perf-pipe; do
			expected=$directory/expected/$shape.script-flat-kallsyms.txt
			perf-samples "$directory/$shape.data" | sym-resolve --archive "$directory" >rows 2>/dev/null
			diff <(sed -E 's/^ *(.*[^ ]) +-?[0-9]+\/.*: +([0-9]+) cpu-clock: +([0-9a-f]+) .*/\1|\2|\3/; s/^:-1//' "$expected") \
				<(columns comm,period,ip <rows | sed 's/0x0*//')
			read -r named same < <(columns name,offset <rows | agreement "$expected")
			echo "$arch $shape: $same of $named"
			((named > 1000 && same * 1000 >= named * 998))
		done
	done
}

@test "a boot image alone names the kernel as kallsyms does, and another kernel's is refused" {
	need_shared
	kernel_names() { resolved mode,object,name,offset | grep '^kernel|.kernel'; }
	for arch in amd64 arm64 armhf ppc64el s390x; do
		rm -rf cap
		mkdir cap
		cp "$(guest $arch)"/{perf.data,kallsyms} cap
		kernel_names >expected
		cp "$SHARED/captures/$arch"/kernel* cap/vmlinuz
		assert_equal "$(resolved object,file | grep '^.kernel' | sort -u)" '[kernel.kallsyms]|cap/vmlinuz'
		rm cap/kallsyms
		kernel_names | diff expected -
	done
	cp "$(guest amd64)"/{perf.data,kallsyms,kernel-notes} cap
	assert_equal "$(resolved object,file,status | grep '^.kernel' | sort -u)" '[kernel.kallsyms]||ok'
	grep 'cap/vmlinuz is not used' stderr
	rm cap/kallsyms
	assert_equal "$(resolved object,name,status | grep '^.kernel' | sort -u)" '[kernel.kallsyms]||mismatch'
}
