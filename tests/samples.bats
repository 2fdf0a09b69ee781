#!/usr/bin/env bats
load common
load capture

story=(
	'comm time=1 pid=7 -- app'
	'mmap time=2 pid=7 start=0x400000 offset=0x2000 -- /opt/app'
	'buildid id=0123456789abcdef0123456789abcdef01234567 -- /opt/app'
	"sample time=10 pid=7 cpu=3 ip=0x400010 period=5 chain=$USER_CONTEXT,0x400010,0x400200"
	"sample time=20 pid=7 cpu=1 ip=0x400020 period=6 chain=$USER_CONTEXT,0x400020,0x400200"
)
all_columns=event,comm,pid,tid,cpu,time,samples,period,mode,object,build_id,ip,file_offset

assert_story() {
	local id=0123456789abcdef0123456789abcdef01234567
	assert_lines "$(perf-samples "$@" | columns $all_columns)" \
		"cycles|app|7|7|3|10|1|5|user|/opt/app|$id|0x0000000000400010|0x0000000000002010" \
		"cycles|app|7|7|1|20|1|6|user|/opt/app|$id|0x0000000000400020|0x0000000000002020"
}

@test "every shape of capture gives the same rows" {
	for shape in '' pipe=1 big=1 'big=1 narrow=1' 'big=1 pipe=1' zstd=81 zstd=83 'zstd=83 pipe=1' 'zstd=81 big=1'; do
		echo "shape: $shape"
		capture "shape $shape" "${story[@]}" >perf.data
		assert_story perf.data
		assert_story - <perf.data
		assert_story <(cat perf.data)
	done
	zstd -q perf.data
	assert_story perf.data.zst
}

@test "every sample field is stepped over" {
	capture "event also=$(((1 << 25) - 1 & ~16)) branches=$((1 << 17 | 1 << 19)) -- cycles" "${story[@]}" >perf.data
	assert_story perf.data
	assert_lines "$(perf-samples --stacks perf.data | columns ip,samples)" \
		'0x0000000000400200|0' '0x0000000000400010|1' '0x0000000000400020|1'
}

@test "an unknown record is stepped over, and an unknown sample layout is an error" {
	capture 'record type=55 words=1,2' 'record type=200 words=3' "${story[@]}" >perf.data
	assert_story perf.data
	capture "event also=$((1 << 40)) -- cycles" "${story[@]}" >perf.data
	assert_fails 1 'unknown sample layout' perf-samples perf.data
}

@test "fields that were not recorded are empty, and the period is the event's" {
	capture 'event fields=1 period=4000 -- cycles' 'sample ip=0x10' >perf.data
	assert_equal "$(perf-samples perf.data | columns comm,pid,cpu,time,period,object)" '||||4000|'
	assert_fails 1 '--sample-cpu' perf-samples --cpu 0 perf.data
}

@test "a sample is attributed by time, not by its place in the file" {
	capture 'mmap time=1 start=0x1000 -- /old' 'comm time=1 -- before' round \
		'sample time=30 ip=0x1000' 'sample time=10 ip=0x1000' round \
		'mmap time=20 start=0x1000 -- /new' 'comm time=20 -- after' round >perf.data
	assert_lines "$(perf-samples perf.data | columns time,comm,object)" '10|before|/old' '30|after|/new'
}

@test "a --threads directory is merged by time" {
	mkdir perf.data
	capture 'comm time=0 -- app' >perf.data/data
	capture 'shape bare=1' 'sample time=30 ip=0x1000' 'sample time=10 ip=0x1000' >perf.data/data.0
	capture 'shape bare=1 zstd=81' 'mmap time=20 start=0x1000 -- /a' 'sample time=25 ip=0x1000' >perf.data/data.1
	: >perf.data/data.2
	assert_lines "$(perf-samples perf.data | columns time,comm,object)" '10|app|' '25|app|/a' '30|app|/a'
	mkfifo perf.data/data.3
	assert_fails 1 'not a regular file' timeout 10 perf-samples perf.data
}

@test "a long list of what was already running is read before any thread's samples" {
	mkdir perf.data
	mawk 'BEGIN { print "event -- cycles"; for (i = 1; i <= 60000; i++) print "mmap pid=" i " start=0x1000 -- /app" }' |
		"$SYMPIPE_BUILD/tests/tools/make-capture" >perf.data/data
	mawk 'BEGIN { print "event -- cycles\nshape bare=1"; for (i = 1; i <= 5000; i++) print "sample pid=60000 ip=0x1000 time=" i }' |
		"$SYMPIPE_BUILD/tests/tools/make-capture" >perf.data/data.0
	assert_equal "$(perf-samples --tally perf.data | columns object,samples)" '/app|5000'
}

@test "fork inherits mappings and the name, exec replaces them, and a number can be reused" {
	capture 'comm time=1 pid=1 -- shell' 'mmap time=1 pid=1 start=0x1000 -- /shell' \
		'fork time=2 pid=2 parent=1' 'fork time=2 pid=1 tid=3 parent=1' \
		'sample time=3 pid=2 ip=0x1000' \
		'mmap time=4 pid=1 start=0x200000 -- /late' \
		'sample time=5 pid=2 ip=0x200000' 'sample time=6 pid=1 tid=3 ip=0x200000' \
		'exec time=7 pid=2 -- tool' 'mmap time=8 pid=2 start=0x300000 -- /tool' \
		'sample time=9 pid=2 ip=0x300000' 'sample time=10 pid=2 ip=0x1000' \
		'fork time=11 pid=2 parent=1' 'sample time=12 pid=2 ip=0x300000' >perf.data
	assert_lines "$(perf-samples perf.data | columns tid,comm,object)" \
		'2|shell|/shell' '2|shell|' '3|shell|/late' '2|tool|/tool' '2|tool|' '2|shell|'
}

@test "a mapping over the middle of another leaves both its ends" {
	capture 'mmap time=1 start=0x1000 size=0x3000 offset=0x5000 -- /a' 'mmap time=2 start=0x2000 size=0x1000 -- /b' \
		'sample ip=0x1fff' 'sample ip=0x2000' 'sample ip=0x3000' 'sample ip=0x4000' >perf.data
	assert_lines "$(perf-samples perf.data | columns object,file_offset)" \
		'/a|0x0000000000005fff' '/b|0x0000000000000000' '/a|0x0000000000007000' '|'
}

@test "a capture cut anywhere gives its whole records, a message and status 1" {
	capture "${story[@]}" >whole.data
	local size rows most=0
	for ((size = 0; size < $(stat -c %s whole.data); size += 13)); do
		head -c $size whole.data >cut.data
		run --separate-stderr perf-samples cut.data
		assert_failure 1
		# shellcheck disable=SC2154
		assert_regex "$stderr" '^perf-samples: cut.data: '
		rows=$((${#lines[@]} > 0 ? ${#lines[@]} - 1 : 0))
		((rows >= most))
		most=$rows
	done
	assert_equal $most 2
}

@test "sizes that a header only claims cost no time or memory" {
	need_plain_build
	capture "${story[@]}" >whole.data
	for offset in 16 32 48 64; do
		cp whole.data forged.data
		printf '\xff\xff\xff\xff\xff\xff\xff\x3f' | dd of=forged.data bs=1 seek=$offset conv=notrunc status=none
		assert_fails 1 'forged.data: ' timeout 10 bash -c 'ulimit -v 100000; exec perf-samples forged.data'
	done
}

@test "more events than the limit are refused" {
	need_plain_build
	capture 'shape pipe=1' >one.data
	# The pipe's header has 16 bytes, and its first record describes the event in 144.
	tail -c +17 one.data | head -c 144 >events
	for _ in {1..15}; do cat events events >doubled && mv doubled events; done
	head -c 16 one.data | cat - events >many.data
	assert_refuses_quickly 100 'limit of 16384 events' perf-samples many.data
}

@test "a compressed capture that unpacks to more than the limit is refused" {
	capture 'sample ip=1' >perf.data
	{ cat perf.data && head -c 50M /dev/zero; } | zstd -q >padded.zst
	assert_equal "$(perf-samples padded.zst | columns samples)" 1
	SYMPIPE_UNPACK_LIMIT=1000000 assert_refuses_quickly 100 'padded.zst: unpacks to more than the limit of 1000000 bytes' \
		perf-samples padded.zst
}

@test "a killed recorder's samples are read, with a message and status 1" {
	capture 'shape killed=1' "${story[@]}" >perf.data
	assert_fails 1 'the recorder was killed' perf-samples --tally perf.data
	assert_lines "$(columns period <<<"$output")" 5 6
}

@test "what is no capture is named as such, and the other inputs are still read" {
	capture "${story[@]}" >perf.data
	echo 'some text that is long enough' >notes
	assert_fails 1 'notes: offset 0: not a perf capture' perf-samples notes perf.data
	assert_equal "${#lines[@]}" 3
	assert_fails 1 'absent: No such file' perf-samples absent
	capture 'event -- a' 'event -- b' 'sample id=999' >perf.data
	assert_fails 1 'the id 999, which no event has' perf-samples perf.data
}

@test "two inputs are both counted, and events are kept apart even under one name" {
	capture 'event -- cycles' 'event -- faults' 'event -- cycles' \
		'sample event=0 period=1' 'sample event=1 period=10' 'sample event=2 period=100' >perf.data
	assert_lines "$(perf-samples --tally perf.data perf.data | sym-tally --by ip | columns event,samples,period | sort)" \
		'cycles#2|2|200' 'cycles|2|2' 'faults|2|20'
}

@test "a group's readings become a sample of each event that moved" {
	capture 'event also=16 -- cycles' 'event also=16 -- misses' \
		'sample time=1 values=100,0' 'sample time=2 values=250,7' >perf.data
	assert_lines "$(perf-samples perf.data | columns event,period)" 'cycles|100' 'cycles|150' 'misses|7'
}

@test "a function with few samples of a large period ranks first" {
	capture 'sample ip=0xf period=1' 'sample ip=0xf period=1' 'sample ip=0xf period=1' 'sample ip=0x9 period=97' >perf.data
	assert_lines "$(perf-samples --tally perf.data | sym-tally --by ip | columns ip,samples,period)" \
		'0x0000000000000009|1|97' '0x000000000000000f|3|3'
}

@test "lost records and samples are said with their counts" {
	capture 'record type=2 words=100,41' 'record type=2 words=100,1' 'record type=13 words=7' "${story[@]}" >perf.data
	perf-samples perf.data 2>stderr >/dev/null
	grep '42 records were lost' stderr
	grep '7 samples were lost' stderr
}

@test "a hardware trace that is not decoded is said" {
	need_shared
	perf-samples "$SHARED/public-captures/intel_pt-4.14.data" 2>&1 >/dev/null | grep -E '[0-9]+ bytes of hardware trace'
}

@test "a capture owned by another user is read" {
	((EUID == 0)) || skip "only root can give a file away"
	capture "${story[@]}" >perf.data
	chown 12345 perf.data
	assert_story perf.data
}

@test "odd thread names stay intact, and every sample is in the folded stacks" {
	local lines=() tid=0
	for comm in 9 'pool 12 34' '#w' 'x;y' $'a\vb'; do
		lines+=("comm time=1 tid=$((++tid)) -- $comm" "sample tid=$tid ip=0x10")
	done
	capture "${lines[@]}" >perf.data
	assert_lines "$(perf-samples perf.data | columns comm)" 9 'pool 12 34' '#w' 'x;y' 'a\nb'
	assert_equal "$(perf-samples --stacks perf.data | sym-resolve | sym-tally --folded | grep -c '^[^#].* 1$')" 5
}

@test "samples are selected by event, comm, pid, tid, cpu and time" {
	capture 'event -- cycles:ppp' 'event -- faults' 'comm pid=1 -- a' 'comm pid=2 -- b,c' \
		'sample time=1000000000 pid=1 cpu=0 period=1' 'sample time=2000000000 pid=2 cpu=5 period=2' \
		'sample time=2500000000 pid=2 tid=9 cpu=7 period=3 event=1' >perf.data
	selected() { perf-samples "$@" perf.data | columns period | xargs; }
	assert_equal "$(selected --event cycles)" '1 2'
	assert_equal "$(selected --comm b,c)" 2
	assert_equal "$(selected --comm a,z)" 1
	assert_equal "$(selected --pid 2)" '2 3'
	assert_equal "$(selected --tid 9 --tid 1)" '1 3'
	assert_equal "$(selected --cpu 0,6-8)" '1 3'
	assert_equal "$(selected --time 1.5,2.0)" 2
	assert_equal "$(selected --time 2000000001,)" 3
	assert_equal "$(selected --time ,1s)" 1
	assert_fails 1 'it has: cycles:ppp faults' perf-samples --event other perf.data
	assert_fails 2 'not a list of numbers' perf-samples --pid one perf.data
	assert_fails 2 'ends before it starts' perf-samples --time 2.0,1.0 perf.data
}

@test "the call tree has parents first, own counts, and marks return addresses" {
	local chain=$KERNEL_CONTEXT,0xf1,0xf2,$USER_CONTEXT,0x31,0x32
	capture "sample mode=1 ip=0xf1 period=2 chain=$chain" "sample mode=1 ip=0xf0 period=3 chain=$chain" \
		"sample ip=0x31 period=4 chain=$USER_CONTEXT,0x31,0x32" 'sample ip=0x32 period=5' >perf.data
	assert_lines "$(perf-samples --stacks perf.data | columns frame,parent,caller,mode,period,ip | sed 's/0x0*//')" \
		'1||1|user|0|32' '2|1|0|user|4|31' '3|2|1|kernel|0|f2' '4|3|0|kernel|2|f1' '5|3|0|kernel|3|f0' '6||0|user|5|32'
}

@test "--announce adds a row without samples for each object, before the tally" {
	capture 'mmap time=1 start=0x400000 -- /a' 'mmap time=1 start=0x7000000 -- /b' \
		'sample time=2 ip=0x400010' 'sample time=3 ip=0x7000010' 'sample time=4 ip=0x400020' \
		'sample time=5 ip=0x400010' >perf.data
	assert_lines "$(perf-samples --tally --announce perf.data | columns object,samples)" \
		'/a|0' '/b|0' '/a|2' '/b|1' '/a|1'
	assert_fails 2 'needs --tally' perf-samples --announce perf.data
}

# bats test_tags=threads
@test "a tree of many batches has every stack, on one thread and on two" {
	mawk 'BEGIN { print "event -- cycles"
		for (i = 0; i < 30000; i++)
			printf "sample time=%d tid=%d ip=%d chain=-512,%d,%d,%d\n", i + 1, i % 3, 1 + i % 100, 1 + i % 100, 1 + i % 7, 1 + i % 3 }' |
		"$SYMPIPE_BUILD/tests/tools/make-capture" >perf.data
	SYMPIPE_THREADS=2 perf-samples --stacks perf.data >two
	SYMPIPE_THREADS=1 perf-samples --stacks perf.data | cmp - two
	# 3 roots, 3 * 7 callers and 3 * 7 * 100 leaves; 30,000 is 14 * 2,100 + 600.
	assert_equal "$(columns samples <two | sort -n | uniq -c | xargs)" '24 0 1500 14 600 15'
}

@test "periods that add up to more than 64 bits are an error" {
	capture 'sample ip=1 period=0x8000000000000000' 'sample ip=1 period=0x8000000000000000' >perf.data
	for shape in --tally --stacks; do assert_fails 1 'more than 64 bits' perf-samples $shape perf.data; done
}

@test "a user chain that the kernel left for later is joined to its samples" {
	capture "sample time=1 mode=1 ip=0xf1 chain=$KERNEL_CONTEXT,0xf1,$DEFERRED_CONTEXT,77" \
		"sample time=2 mode=1 ip=0xf2 chain=$KERNEL_CONTEXT,0xf2,$DEFERRED_CONTEXT,78" \
		'record time=3 type=22 words=77,2,0x31,0x32' >perf.data
	assert_lines "$(perf-samples --stacks perf.data 2>/dev/null | columns parent,cut,samples,ip | sed 's/0x0*//')" \
		'|0|0|32' '1|0|0|31' '2|0|1|f1' '|1|1|f2'
}

@test "memory does not grow with the capture's length, with round marks or without" {
	need_plain_build
	long_capture() {
		mawk -v count="$1" -v marks="$2" 'BEGIN {
			print "event -- cycles"
			for (i = 1; i <= count; i++) {
				printf "sample time=%d ip=%d chain=-512,1,2,%d\n", i + i % 7 * 50, i % 100, i % 50
				if (marks && i % 2000 == 0) print "round"
			} }' | "$SYMPIPE_BUILD/tests/tools/make-capture"
	}
	for marks in 0 1; do
		long_capture 80000 $marks >short.data
		long_capture 800000 $marks >long.data
		(($(peak_kilobytes perf-samples --stacks long.data) < $(peak_kilobytes perf-samples --stacks short.data) + 1500))
		perf-samples long.data | columns time | sort -nc
		assert_equal "$(perf-samples --tally long.data | sym-tally --by mode | columns samples)" 800000
	done
}

# short_lives FIRST COUNT: processes that each change a copy of process 1's mappings, and exit.
short_lives() {
	mawk -v first="$1" -v count="$2" 'BEGIN {
		for (pid = first; pid < first + count; pid++) {
			printf "fork time=%d pid=%d\nmmap time=%d pid=%d start=0 size=8 -- /own\n", pid, pid, pid, pid
			printf "exit time=%d pid=%d\nround\n", pid, pid
		} }'
}

@test "processes that have exited cost next to no memory" {
	need_plain_build
	mappings=$(seq -f 'mmap time=1 size=8 start=%.0f -- /library' 4096 4096 1200000)
	capture "$mappings" "$(short_lives 100 2000)" 'sample time=99999' >short.data
	capture "$mappings" "$(short_lives 100 20000)" 'sample time=99999' >long.data
	# Each one's 292 mappings take over 9 kB.
	(($(peak_kilobytes perf-samples long.data) < $(peak_kilobytes perf-samples short.data) + 18000 / 4))
}

@test "a process keeps its mappings just after its exit, and while any thread lives" {
	capture 'mmap time=1 pid=2 start=0x400000 -- /two' 'mmap time=1 pid=3 start=0x400000 -- /three' \
		'mmap time=1 pid=5 start=0x400000 -- /five' 'comm time=1 pid=5 tid=6 -- attached' 'exit time=2 pid=5 tid=7' \
		'fork time=2 pid=3 tid=4 parent=3' 'exit time=3 pid=3' 'exit time=3 pid=5' "$(short_lives 100 2000)" \
		'sample time=9003 pid=5 tid=6 ip=0x400010' \
		'exit time=9000 pid=2' 'sample time=9001 pid=2 ip=0x400010' 'sample time=9002 pid=3 tid=4 ip=0x400010' >perf.data
	assert_lines "$(perf-samples perf.data | columns object)" /two /three /five
}

@test "seeded address spaces agree with an array of every address" {
	for seed in 1 2; do "$SYMPIPE_BUILD/tests/property/address-space" $seed; done
}

@test "rows of a live pipe come out before it ends" {
	capture 'shape pipe=1' 'sample time=1' round 'sample time=2' round 'sample time=3' round >perf.data
	mkfifo live rows
	perf-samples <live >rows 3>&- &
	exec 5>live 6<rows
	cat perf.data >&5
	read -r -t 20 -u 6 _
	read -r -t 20 -u 6 row
	assert_regex "$row" '^cycles'
	exec 5>&-
	cat <&6 >/dev/null
}

@test "the public captures have the counts that are listed for them" {
	need_shared
	local count=0
	while read -r file samples; do
		assert_equal "$file $(perf-samples "$SHARED/public-captures/$file" | columns samples | wc -l)" "$file $samples"
		count=$((count + 1))
	done < <(tail -n +2 "$SHARED/public-captures/expected.tsv")
	assert_equal $count 22
}

@test "the public captures agree with perf script on comm, event, period and object" {
	need_shared
	need_commands perf
	local compared=0
	for file in "$SHARED"/public-captures/*.data; do
		HOME=$PWD perf script -f -G --no-itrace -F comm,period,event,ip,dso -i "$file" >peer 2>/dev/null </dev/null || continue
		echo "$file"
		diff <(sed -E 's/^ *(.*[^ ]) +([0-9]+) +([^ ]+): +[0-9a-f]+ \((.*)\)$/\1|\2|\3|\4/; s/^:-?[0-9]+\|/|/; s/\[unknown\]$//' peer | sort) \
			<(perf-samples "$file" | columns comm,period,event,object | sort)
		compared=$((compared + 1))
	done
	((compared >= 18))
}
