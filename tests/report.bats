#!/usr/bin/env bats
load common
load capture

DEMO=$ROOT/examples/demo/capture.tar.zst
ID=0x1111111111111111111111111111111111111111

setup() {
	set -o pipefail
	cd "$BATS_TEST_TMPDIR" || return
	mkdir scratch
	export TMPDIR=$PWD/scratch
}

teardown() {
	assert_equal "$(ls -A "$BATS_TEST_TMPDIR/scratch")" ''
}

small_archive() {
	program cap/root/app "$ID" "$(code work 64)"
	capture 'mmap start=0x400000 -- /app' "buildid id=${ID#0x} -- /app" 'sample ip=0x401000' >cap/perf.data
}

@test "hot functions have the designed columns, and count every sample of the guests" {
	need_shared
	for arch in amd64 arm64 armhf ppc64el s390x; do
		capture-report "$SHARED/captures/$arch/archive.tar.zst" >functions 2>/dev/null
		assert_equal "$(head -n 1 functions)" "$(table 'event|samples|period|percent|object|start|name|demangled|idle|status')"
		expected=$(guest $arch)/expected/perf.script-flat-kallsyms.txt
		assert_equal "$(columns samples <functions | mawk '{ sum += $1 } END { print sum }')" "$(wc -l <"$expected")"
		for name in matrix_multiply fib hot_collatz; do
			assert_equal "$(columns name,samples <functions | grep "^$name|")" "$name|$(grep -c " $name+0x" "$expected")"
		done
	done
}

@test "an archive is recognised by content, in any compression, wrapped or not" {
	small_archive
	assert_equal "$(hottest_name cap/)" 'work|ok'
	for compression in --no-auto-compress --gzip --bzip2 --xz --zstd --lzop; do
		tar -C cap -c $compression -f ./-odd:name .
		assert_equal "$(hottest_name -- -odd:name)" 'work|ok'
	done
	mv cap/perf.data cap/run1.data
	tar -cf wrapped cap
	assert_equal "$(hottest_name wrapped)" 'work|ok'
	cp cap/run1.data cap/run2.data
	assert_fails 1 'several captures' capture-report cap
}

@test "an archive or a capture may come through a pipe" {
	small_archive
	tar -C cap --zstd -cf archive .
	assert_equal "$(hottest_name - <archive) $(hottest_name - < <(cat archive)) $(hottest_name <(cat archive))" \
		'work|ok work|ok work|ok'
	for compressor in cat zstd; do
		assert_equal "$($compressor <cap/perf.data | capture-report - | columns samples,object)" '1|/app'
	done
	assert_fails 1 'stdin: neither' capture-report - </dev/null
	SYMPIPE_UNPACK_LIMIT=20 assert_fails 1 'stdin: unpacks to more' capture-report - < <(zstd <cap/perf.data)
}

@test "a compressed capture that is cut short in a pipe gives its whole records" {
	capture "$(seq -f 'sample ip=%.0f' 20000)" | zstd >whole
	run --separate-stderr capture-report - < <(head -c -100 whole)
	assert_failure 1
	(($(columns samples <<<"$output") > 10000))
}

@test "what follows the end of a tar is ignored" {
	small_archive
	{ tar -C cap -c . && yes | head -c 5000; } >archive || true
	assert_equal "$(hottest_name archive)" 'work|ok'
}

@test "a changed byte in a compressed archive is found by its checksum" {
	small_archive
	head -c 300000 /dev/urandom >cap/noise
	for compressor in gzip zstd; do
		# Much padding puts the checksum far behind the tar's end.
		tar -C cap -b 2048 -c . | $compressor >archive
		printf changed | dd of=archive bs=1 seek=150000 conv=notrunc status=none
		run -1 $compressor -t <archive
		assert_fails 1 'archive: ' capture-report archive
	done
}

@test "an interrupted unpacking leaves nothing under its name" {
	mkfifo live
	capture-unpack -o cap - <live 3>&- &
	exec 5>live
	zstd -dc "$DEMO" >whole
	head -c 2000000 whole >&5
	kill $!
	wait $! || true
	[[ ! -e cap && $(find cap.*.part -type f) ]]
}

@test "perf archive's output beside a directory of perf's is used" {
	small_archive
	mkdir -p perf.data symbols/.build-id/11/"${ID#0x11}"
	mv cap/perf.data perf.data/data
	mv cap/root/app symbols/.build-id/11/"${ID#0x11}"/elf
	tar -C symbols -cjf perf.data.tar.bz2 .build-id
	assert_equal "$(hottest_name perf.data/) $(hottest_name perf.data.tar.bz2)" 'work|ok work|ok'
	for hosts in '' --sshlogin=:; do
		capture-batch $hosts -o "batch$hosts" perf.data*
		assert_lines "$(columns capture,samples,name <"batch$hosts/functions.tsv")" 'perf.data|1|work'
	done
}

@test "what perf archive writes is read as it is, and so is the form of --all" {
	need_shared
	for arch in arm64 s390x; do
		rm -rf run all
		mkdir -p run all/home/user
		cp "$(guest $arch)/perf.data" "$SHARED/captures/$arch/perf.data.tar.bz2" run
		capture-report "$(guest $arch)" 2>/dev/null | columns samples,name >expected
		for operand in run run/perf.data run/perf.data.tar.bz2; do
			capture-report $operand 2>/dev/null | columns samples,name | sort | diff <(sort expected) -
		done
		perf-samples run/perf.data | sym-resolve --archive run 2>&1 >/dev/null | grep 'perf.data.tar.bz2 may have'
		cp run/perf.data all/home/user/monday.data
		cp run/perf.data.tar.bz2 all/perf.symbols.tar.bz2
		tar -C all -cf perf.all.tar home/user/monday.data perf.symbols.tar.bz2
		capture-report perf.all.tar 2>/dev/null | columns samples,name | sort | diff <(sort expected) -
	done
}

@test "perf archive's output is unpacked only where perf's cache lacks something" {
	need_perf
	busy_program app spin
	perf record -q -e cpu-clock:u -o perf.data ./app
	perf archive perf.data >/dev/null || skip "perf archive does not work here"
	rm app
	assert_equal "$(capture-unpack -o unused perf.data | columns archive) $(hottest_name perf.data)" ' spin|ok'
	rm -r ".debug$PWD/app"
	assert_equal "$(capture-unpack -o used perf.data | columns archive) $(hottest_name perf.data)" 'used spin|ok'
}

@test "no member of a tar is written outside it" {
	small_archive
	mkdir outside
	echo precious >outside/file
	tar -C cap -cPf up.tar perf.data --transform 's|^root/app|../../../outside/planted|' root/app
	assert_fails 1 'up.tar: member' capture-report up.tar
	ln -s "$PWD/outside" cap/link
	tar -C cap -cf link.tar perf.data link --transform 's|^root/app|link/planted|' root/app
	assert_fails 1 'link.tar: member' capture-report link.tar
	tar -C cap -cPf absolute.tar perf.data --transform "s|^root/app|$PWD/outside/file|" root/app
	capture-report absolute.tar >/dev/null
	assert_equal "$(ls outside; cat outside/file)" $'file\nprecious'
}

@test "a capture that is a link or a FIFO is not opened" {
	small_archive
	mv cap/perf.data elsewhere
	ln -s "$PWD/elsewhere" cap/perf.data
	assert_fails 1 'holds no capture' capture-report cap
	rm cap/perf.data
	mkfifo cap/perf.data
	tar -C cap -cf fifo.tar .
	assert_fails 1 'holds no capture' timeout 20 capture-report fifo.tar
}

@test "members of any size come out whole, and holes stay holes" {
	small_archive
	for size in 0 1 262143 262144 262145 1000000; do
		head -c $size /dev/urandom >cap/noise$size
	done
	truncate -s 200M cap/sparse
	for place in 1 300000 70000000; do
		dd if=cap/noise262145 of=cap/sparse bs=64K oflag=seek_bytes seek=$place conv=notrunc status=none
	done
	tar -C cap -cS --zstd -f archive .
	capture-unpack -o unpacked archive
	diff -r cap unpacked
	(($(du -k unpacked/sparse | cut -f 1) < 10000))
}

@test "unpacking stops at the size limit, before it writes" {
	small_archive
	truncate -s 100G cap/huge
	tar -C cap -cSf bomb.tar .
	assert_refuses_quickly 256 'more than the limit of 17179869184 bytes' capture-report bomb.tar
	assert_fails 1 'more than the limit of 1000 bytes' env SYMPIPE_UNPACK_LIMIT=1000 capture-report "$DEMO"
}

@test "unpacking stops at the limit of members" {
	mkfifo fifo
	mapfile -t names < <(yes fifo | head -n 10000)
	tar -c -b 1 "${names[@]}" | head -c -1024 | zstd >part
	for _ in {0..100}; do cat part; done >many
	assert_refuses_quickly 256 'more than the limit of 1000000 members' capture-report many
}

@test "bad input is named, fails, and leaves no report" {
	head -c 100000 "$DEMO" >cut.tar.zst
	echo 'neither of the two' >text
	: >empty
	tar -cf hollow.tar text
	tar -xf "$DEMO" ./perf.data
	truncate -s 200000 perf.data
	for bad in cut.tar.zst text empty hollow.tar absent perf.data; do
		assert_fails 1 "$bad: " capture-report $bad
		assert_fails 1 "$bad: " capture-report -o out/report $bad
		assert_equal "$(ls -A out)" ''
	done
	assert_fails 2 'give one archive' capture-report
	assert_fails 2 'not a list of numbers' capture-report --pid x -o out/report "$DEMO"
}

@test "the report's tables agree with one another, and are the same on each run" {
	capture-report -o report "$DEMO" 2>stderr
	capture-report "$DEMO" 2>/dev/null | cmp - report/functions.tsv
	cmp stderr report/notes.txt
	sum() { mawk '{ sum += $NF } END { printf "%.0f\n", sum }'; }
	total=$(columns period <report/functions.tsv | sum)
	assert_equal "$(columns period <report/objects.tsv | sum) $(sum <report/stacks.folded)" "$total $total"
	assert_equal "$(sym-tally --by name report/instructions.tsv | columns name,period | grep '^fib|')" \
		"$(columns name,period <report/functions.tsv | grep '^fib|')"
	cp -r report first
	echo mine >report/own-file
	capture-report -o report "$DEMO" 2>/dev/null
	assert_equal "$(diff -r first report)" 'Only in report: own-file'
}

@test "instructions have addr2line's source lines, or none without debug information" {
	capture-report -o report "$DEMO" 2>/dev/null
	tar -xf "$DEMO" ./root
	columns object,addr,source,line <report/instructions.tsv | sed -n 's/^.opt.hot.bin.hot|//p' | grep -v '||$' >ours
	(($(wc -l <ours) > 100))
	diff <(cut -d '|' -f 1 ours | addr2line -e root/opt/hot/bin/hot | sed 's/ (disc.*//; s/.*\///') \
		<(cut -d '|' -f 2- ours | sed 's/.*\///; s/|/:/')
	grep -F hot.c report/report.html >/dev/null
	objcopy --strip-debug root/opt/hot/bin/hot stripped
	assert_equal "$(ins-annotate --lines stripped | columns source,line | sort -u)" '|'
}

@test "on the recording machine, every way to record needs no option" {
	need_perf
	busy_program app spin
	for options in '' -z --buildid-mmap --threads '-z --threads' '-e {cpu-clock,task-clock}:S' '-g -d -I -W -R'; do
		echo "options: $options"
		rm -rf perf.data*
		# shellcheck disable=SC2086
		perf record -q -N $options ./app
		assert_equal "$(hottest_name perf.data)" 'spin|ok'
	done
	assert_equal "$(perf record -q -o - ./app | hottest_name -)" 'spin|ok'
}

@test "a binary rebuilt or overwritten after the recording is never believed" {
	need_perf
	for options in '' -z; do
		busy_program app spin
		busy_program other impostor
		# shellcheck disable=SC2086
		perf record -q -N $options -o perf.data ./app
		cp other app
		assert_equal "$(hottest_name perf.data)" '|mismatch'
		rm app
		busy_program app impostor
		assert_equal "$(hottest_name perf.data)" '|mismatch'
	done
}

@test "a binary deployed during the recording does not lend its names to the one that ran" {
	need_perf
	busy_program app spin
	busy_program new impostor
	perf record -q -o perf.data sh -c './app; mv new app'
	[[ $(stat -c %Hd app) != 0 ]] || skip "this file system's inode numbers are not the ones that perf is told"
	assert_equal "$(hottest_name perf.data)" '|mismatch'
}

@test "a copy of a capture does not make an overwritten binary look older" {
	need_perf
	busy_program app spin
	busy_program new impostor
	perf record -q -z -k realtime -o perf.data ./app
	tar -cf archive.tar perf.data
	cp new app
	assert_equal "$(hottest_name archive.tar) $(hottest_name - < <(cat perf.data))" '|mismatch |mismatch'
	assert_equal "$(zstd <perf.data | hottest_name -)" '|mismatch'
}

@test "perf's caching of a binary is no change, but a copy with an old date is" {
	need_perf
	busy_program other impostor
	busy_program app spin
	perf record -q -z -o first.data ./app
	perf record -q -o second.data ./app
	assert_equal "$(hottest_name first.data)" 'spin|ok'
	cp -p other app
	assert_equal "$(hottest_name first.data)" '|mismatch'
}

@test "the running kernel's samples get perf's names" {
	need_perf
	perf record -q -N -e cpu-clock:k -o perf.data dd if=/dev/urandom of=/dev/null bs=1M count=40 2>/dev/null ||
		skip "perf cannot record the kernel here"
	perf script -F ip,sym,symoff >peer
	grep -q '+0x' peer || skip "kernel symbols are hidden here"
	diff <(mawk '{ sub(/.*\+0x/, ""); print }' peer) \
		<(perf-samples perf.data | sym-resolve | columns offset | mawk '{ printf "%x\n", $1 }')
}

@test "the demo shows each of its parts" {
	"$ROOT/examples/demo.sh" >shown 2>stderr
	for expected in 'ins-annotate --object' 'idle  samples' matrix_multiply saved_bytes 'std::vector<int' 'Stdlib.List.map'; do
		grep -F -- "$expected" shown
	done
	assert_equal "$(cat stderr)" ''
	(($(wc -l <shown) <= 100 && $(stat -c %s "$DEMO") < 1000000))
}

@test "the five filters run as one pipe on a foreign C library" {
	local libc=/usr/aarch64-linux-gnu/lib/libc.so.6
	need_file $libc
	ksym-extract $libc | ksym-fold | sym-demangle | sym-idlemark | ins-annotate --object $libc >rows 2>/dev/null
	diff <(objdump -d --no-show-raw-insn --disassemble=qsort_r $libc | mawk -F '\t' '/^ +[0-9a-f]+:/ { print $2 }') \
		<(columns name,mnemonic <rows | sed -n 's/^qsort_r\(@.*\)\?|//p')
}
