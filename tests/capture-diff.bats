#!/usr/bin/env bats
load common

# report DIRECTORY F G: two functions with these periods.
report() {
	mkdir -- "$1"
	table 'event|period|object|name' "e|$2|/app|f" "e|$3|/app|g" >"$1/functions.tsv"
	printf '%s\n' "app;f $2" "app;g $3" >"$1/stacks.folded"
}

@test "two reports: the table, the page and the gate" {
	report -old 50 50
	report new 120 80
	assert_fails 3 'f grew by 10.00 points' capture-diff --threshold 5 --html page.html -- -old new
	assert_lines "$(columns change,name <<<"$output")" '10.00|f' '-10.00|g'
	grep -q '<title>f (50, 50.00% → 120, 60.00%)' page.html
	assert_lines "$(capture-diff --absolute ./-old new | columns change,name)" '70.00|f' '30.00|g'
	assert_equal "$(find . -name '.capture-diff*')" ''
}

@test "a damaged archive fails the comparison, and leaves no page" {
	report good 1 1
	echo rubbish >bad.tar
	assert_fails 1 bad.tar capture-diff --html page.html bad.tar good
	assert_fails 1 bad.tar capture-diff good bad.tar
	assert_output ''
	[[ ! -e page.html ]]
	assert_fails 1 'use sym-diff' capture-diff good/functions.tsv good/functions.tsv
}

@test "an archive does not differ from itself, or from a batch of its copies" {
	need_shared
	cp "$SHARED/captures/arm64/archive.tar.zst" a
	cp a b
	capture-batch -o batch a b
	capture-report a | cmp - <(grep -v ^b batch/functions.tsv | cut -f 2-)
	assert_equal "$(capture-diff --threshold 0 a b | columns verdict | sort -u)" same
	assert_equal "$(capture-diff a batch | columns verdict,period_change_percent | sort -u)" 'same|100.00'
}

@test "the guests' workload matches across architectures" {
	need_shared
	capture-batch -o batch "$SHARED"/captures/*/archive.tar.zst
	for arch in "$SHARED"/captures/*/archive.tar.zst; do
		wc -l <"$(guest "$(basename "${arch%/*}")")/expected/perf.script-flat.txt"
	done | cmp - <(columns samples <batch/captures.tsv)
	capture-diff "$SHARED"/captures/{amd64,arm64}/archive.tar.zst >diff.tsv
	(($(columns verdict,object <diff.tsv | grep -cE '^(hotter|colder|same)\|/opt/hot/') >= 3))
}

@test "a batch doubts a real capture that lost records or lacks its objects" {
	need_shared
	capture-batch -o batch "$SHARED/captures/arm64/archive.tar.zst" "$SHARED"/public-captures/lost_samples*.data
	assert_lines "$(columns trust <batch/captures.tsv)" ok doubtful
	assert_regex "$(columns reason <batch/captures.tsv)" 'missing.*were lost'
}
