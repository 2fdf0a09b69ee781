#!/usr/bin/env bats
load common

functions() {
	table 'event|samples|period|object|name|idle' "${@:2}" >"$1"
}

@test "hotter, colder, new and gone, across a renamed binary" {
	functions a 'e|5|50|/app-1|f|0' 'e|3|30|/app-1|g|0' 'e|1|10|/app-1|old|0' 'e|1|10|/lib/x.so||0'
	functions b 'e|14|140|/app-2|f|0' 'e|3|30|/app-2|g|0' 'e|1|10|/app-2|young|0' 'e|2|20|/usr/lib/x.so||0'
	assert_lines "$(sym-diff a b | tail -n +2 | tr '\t' '|')" \
		'e|20.00|hotter|50.00|70.00|5|14|50|140|90|180.00|/app-2|f|0' \
		'e|5.00|new|0.00|5.00|0|1|0|10|10||/app-2|young|0' \
		'e|0.00|same|10.00|10.00|1|2|10|20|10|100.00|/usr/lib/x.so|[x.so]|0' \
		'e|-10.00|gone|10.00|0.00|1|0|10|0|-10|-100.00|/app-1|old|0' \
		'e|-15.00|colder|30.00|15.00|3|3|30|30|0|0.00|/app-2|g|0'
	assert_lines "$(sym-diff --absolute a b | columns change,name)" '90.00|f' '10.00|[x.so]' '10.00|young' '0.00|g' '-10.00|old'
	assert_lines "$(sym-diff --by-object a b | columns verdict,name | grep '|f$')" 'new|f' 'gone|f'
}

@test "what changes from build to build is no part of a name" {
	table name f.isra.0 f.cold 'g(int) [clone .constprop.1]' a::b::h0123456789abcdef Ring.add_12 k.llvm.1 main.part sha_256 >a
	table name f.isra.7 f.part.0.cold 'g(int)' a::b::hfedcba9876543210 Ring.add_345 k.llvm.99 main.part sha_256 >b
	assert_lines "$(sym-diff a b | columns verdict,name)" 'same|Ring.add' 'same|a::b' 'same|f' 'same|g(int)' 'same|k' \
		'same|main.part' 'same|sha_256'
}

@test "the threshold sets the exit status, and idle time never does" {
	functions a 'e|1|50|/a|f|0' 'e|1|50|k|wait|1'
	functions b 'e|1|525|/a|f|0' 'e|1|475|k|wait|1'
	assert_fails 3 'f grew by 2.50 points' sym-diff --threshold 2.49 a b
	assert_equal "${#lines[@]}" 3
	sym-diff --threshold 2.5% a b
	sym-diff --threshold 0 b a
	assert_fails 2 'not a number' sym-diff --threshold nan a b
}

@test "events are compared only with themselves" {
	functions a 'cycles|1|1|/a|f|0' 'faults|1|1|/a|f|0'
	functions b 'faults|1|9|/a|f|0'
	run --separate-stderr sym-diff a - <b
	assert_success
	assert_lines "$(columns event,change <<<"$output")" 'faults|0.00'
	functions c 'clock|1|9|/a|f|0'
	assert_fails 1 'share no event' sym-diff a c
	assert_fails 1 "'cycles' is only in the first" sym-diff a c
}

@test "precision does not make another event, unless a profile has both" {
	# compared BEFORE AFTER: f doubles its share between events of these names.
	compared() {
		functions a "$1|1|1|/a|f|0" "$1|3|3|/a|g|0"
		functions b "$2|1|1|/a|f|0" "$2|1|1|/a|h|0"
		sym-diff a b | columns event,change,name
	}
	for pair in 'cpu-clock cpu-clock:pppH' 'cycles:Pu cycles:u' 'cpu_core/cycles/P cpu_core/cycles/'; do
		assert_lines "$(compared "${pair% *}" "${pair#* }" 2>&1)" "${pair#* }"\|{'50.00|h','25.00|f','-75.00|g'}
	done
	assert_fails 1 'share no event' compared cycles:u cycles:k
	assert_fails 1 'share no event' compared sched:sched_wakeup sched:sched_wakeu
	functions a 'cycles|1|1|/a|f|0' 'cycles:pp|1|2|/a|f|0'
	functions b 'cycles:pp|1|3|/a|f|0' 'cycles|1|4|/a|f|0'
	assert_lines "$(sym-diff a b | columns event,period_before,period_after)" 'cycles|1|4' 'cycles:pp|2|3'
	functions b 'cycles:p|1|3|/a|f|0'
	assert_fails 1 'share no event' sym-diff a b
}

@test "JIT code is matched across processes" {
	functions a 'e|1|1|/tmp/perf-1.map|f|0' 'e|1|1|/tmp/perf-1.map||0' 'e|1|1|/jit/jitted-1-7.so|g|0'
	functions b 'e|1|1|/tmp/perf-22.map|f|0' 'e|1|1|/tmp/perf-22.map||0' 'e|1|1|/jit/jitted-22-9.so|g|0'
	assert_lines "$(sym-diff --by-object a b | columns verdict,name)" 'same|[jit]' 'same|f' 'same|g'
}

@test "an empty side cannot pass a gate" {
	functions a 'e|1|1|/a|f|0'
	functions b
	assert_fails 1 'b: no samples' sym-diff --threshold 5 a b
	assert_fails 1 'no samples' sym-diff /dev/null a
}
