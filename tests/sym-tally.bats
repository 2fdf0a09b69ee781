#!/usr/bin/env bats
load common

tree() {
	table 'frame|parent|comm|samples|period|name' "$@"
}

@test "period ranks, not the number of samples" {
	table 'samples|period|name' '1|1|f' '1|1|f' '1|97|g' '1|1|f' >in
	assert_equal "$(sym-tally --by name in)" "$(table 'samples|period|percent|name' '1|97|97.00|g' '3|3|3.00|f')"
}

@test "captures and events are kept apart, each with its own 100 percent" {
	table 'name|event|period|capture' 'f|z|1|b' 'f|a|5|b' 'g|z|3|b' 'f|z|7|a' >in
	assert_equal "$(sym-tally --by name,event in)" "$(table 'capture|event|samples|period|percent|name' \
		'b|z|1|3|75.00|g' 'b|z|1|1|25.00|f' 'b|a|1|5|100.00|f' 'a|z|1|7|100.00|f')"
	assert_lines "$(sym-tally --by name --merge-captures --event z in | columns period,name)" '8|f' '3|g'
}

@test "two static functions of one name are two rows; an address's spelling makes none" {
	table 'object|start|name' 'a|0x00000000000000a0|f' 'a|A0|f' 'a|0x00000000000000A0|f' 'a|b0|f' 'a||' >in
	assert_lines "$(sym-tally --by object,start,name in | columns samples,start)" \
		'3|0x00000000000000a0' '1|' '1|0x00000000000000b0'
}

@test "sums agree with awk, whatever the order of the rows" {
	mawk 'BEGIN { srand(1); print "event\tsamples\tperiod\tname"
		for (i = 0; i < 50000; i++) printf "e\t%d\t%d\tf%d\n", 1 + rand() * 2, rand() * 4, rand() * 9000 }' >in
	sym-tally --by name in >forward
	mawk 'NR > 1 { s[$4] += $2; p[$4] += $3 } END { for (n in s) print s[n] "|" p[n] "|" n }' in |
		sort -t '|' -k2,2nr -k1,1nr -k3 | cmp - <(columns samples,period,name <forward)
	{ head -n 1 in && tail -n +2 in | tac; } | sym-tally --by name | cmp - forward
}

@test "inner nodes make no group" {
	assert_lines "$(tree '1|0|c|0|0|main' '2|1|c|2|9|f' '3|1|c|||g' | sym-tally --by name | columns name)" f
}

@test "a row of tabs alone weighs what its column says, and is questioned once where there is none" {
	table 'samples|name' '2|f' '|' '|' >counted
	assert_equal "$(sym-tally --by name counted 2>&1)" "$(table 'samples|period|percent|name' '2|2|100.00|f')"
	table 'object|name' 'a|f' 'a|' '|f' >named
	table 'object|name' 'a|f' '|' '|' >uncounted
	assert_lines "$(sym-tally --by name uncounted 2>/dev/null | columns samples,name)" '2|' '1|f'
	for command in 'sym-tally --by name' 'sym-tally --folded' 'sym-diff named'; do
		assert_equal "$($command named 2>&1 >/dev/null)" ''
		assert_equal "$($command uncounted 2>&1 >/dev/null | grep -c "a spreadsheet's empty rows")" 1
	done
}

@test "no input gives no output, and a header gives a header" {
	assert_equal "$(sym-tally --by name </dev/null)" ''
	assert_equal "$(table 'event|name' | sym-tally --by name)" "$(table 'event|samples|period|percent|name')"
}

@test "overflow, bad numbers and missing columns are errors that write nothing" {
	table 'period|name' '18446744073709551615|f' '1|g' >big
	assert_fails 1 'big:3: the sum of' sym-tally --by name big
	assert_output ''
	assert_fails 1 'big:3' sym-tally --folded big
	table 'period|name' '1.5|f' >bad
	assert_fails 1 "bad:2: period: '1.5'" sym-tally --by name bad
	assert_fails 1 'comm' sym-tally --by comm bad
	assert_fails 2 'either' sym-tally bad
	assert_fails 2 'twice' sym-tally --by name,NAME bad
	assert_fails 2 'summed' sym-tally --by period bad
}

@test "folded: equal stacks merge across nodes and trees, and come sorted" {
	{
		tree '1|0|app|0|0|main' '2|1|app|1|10|g' '3|1|app|2|20|f' '4|1|app|1|5|g' '5|3|app|1|1|f'
		tree '1||app|1|7|main' '9|1|app|1|100|f' '4|9|app|1|2|f'
	} >in
	assert_lines "$(sym-tally --folded in)" 'app;main 7' 'app;main;f 120' 'app;main;f;f 3' 'app;main;g 15'
	assert_lines "$(sym-tally --folded --samples in)" 'app;main 1' 'app;main;f 3' 'app;main;f;f 2' 'app;main;g 2'
}

@test "folded: labels, cut stacks and flat rows" {
	table 'comm|cut|object|name|demangled' 'c|0|/a|_Z1fv|f()' 'c|1|/a|g|' 'c||/lib/x.so||' 'c||[vdso]||' '||||x' 'c||||' >in
	assert_lines "$(sym-tally --folded in)" '[unknown];x 1' 'c;[cut];g 1' 'c;[unknown] 1' 'c;[vdso] 1' 'c;[x.so] 1' 'c;f() 1'
}

@test "folded: odd names stay one countable line each" {
	table 'comm|name' '9|f' 'pool 12 34|step 12' '#w|#p' 'x;y|<[u8; 4] as T>::f' 'a\nb|A\\B\xff' \
		'z|box<void (int)>::run' 'z|v 1.5 ' >in
	assert_lines "$(sym-tally --folded in)" '9;f 1' '_#w;#p 1' 'a\nb;A\B\xff 1' 'pool 12 34;step_12 1' \
		'x:y;<[u8: 4] as T>::f 1' 'z;box<void (int)>::run 1' 'z;v_1.5 1'
}

@test "folded: one event must be chosen" {
	table 'event|name' 'cycles|f' 'faults|g' >in
	assert_fails 1 "several events ('cycles', 'faults')" sym-tally --folded in
	assert_output ''
	assert_fails 1 "no samples of event 'x'" sym-tally --folded --event x in
	assert_lines "$(sym-tally --folded --event faults in)" 'g 1'
	assert_lines "$(sym-tally --folded --first-event in)" 'f 1'
}

@test "folded: a broken tree is an error" {
	tree '1|0|c|0|0|main' '2|1|c|1|1|f' '1|0|c|0|0|main' '3|2|c|1|1|f' >stale
	assert_fails 1 'stale:5: unknown parent 2' sym-tally --folded stale
	tree '1|0|c|0|0|main' '2|1|c|1|1|f' '2|1|c|1|1|g' >twice
	assert_fails 1 'twice:4: frame 2 comes twice' sym-tally --folded twice
	table 'frame|name' '1|f' >half
	assert_fails 1 'parent' sym-tally --folded half
}

@test "folded: depth needs no stack" {
	mawk 'BEGIN { print "frame\tparent\tsamples\tname"; for (i = 1; i <= 300000; i++) print i "\t" i - 1 "\t" (i == 300000) "\tf" }' >in
	assert_equal "$(sym-tally --folded in | wc -c)" $((300000 * 2 + 2))
}

@test "memory follows groups, not rows" {
	need_plain_build
	rows() { mawk 'BEGIN { print "comm\tname"; for (i = 0; i < 2000000; i++) print "c\tf" i % 100 }'; }
	(($(rows | peak_kilobytes sym-tally --by name) < 8000))
	(($(rows | peak_kilobytes sym-tally --folded) < 8000))
}
