#!/usr/bin/env bats
load common
load browser

HOSTILE="</template></script><img src=x onerror=console.log(1)>&amp;"

make_report() {
	mkdir "$1"
	table 'event|samples|period|percent|object|start|name|demangled|idle|status' \
		'clock|6|60|60.00|[kernel.kallsyms]|0x10|wait|wait|1|ok' "clock|1|30|30.00|/app|0x20|f|$HOSTILE|0|ok" \
		'clock|3|10|10.00|/lib/x.so||||0|no-object' 'faults|2|2|100.00|/app|0x90|g|g|0|ok' >"$1/functions.tsv"
	table 'event|samples|period|percent|object|build_id|file|status' 'clock|3|10|10.00|/lib/x.so|ab||no-object' >"$1/objects.tsv"
	{
		table 'mnemonic|event|object|start|samples|period|addr|operands|kind|target|target_name|source|line' \
			'ret|clock|/app|0x20|0|0|0x99||ret|||/src/a.c|9' 'jmp|clock|/app|0x20|1|30|0x20|99|jump|0x99|f+0x79|/src/a.c|7'
		for address in {30..59}; do table "nop|clock|/app|0x20|0|0|0x$address||nop||||"; done
	} >"$1/instructions.tsv"
	printf '%s\n' 'swapper;wait 60' 'app;<b>f 30' >"$1/stacks.folded"
	echo "sym-resolve: $HOSTILE" >"$1/notes.txt"
}

@test "the page names no other file, and names stay text" {
	make_report r
	report-html --title "$HOSTILE" r >page.html
	run -1 grep -E '<img|<b>f|<link|<script [^>]*src|url\(|@import' page.html
	assert_equal "$(grep -c '&lt;img src=x' page.html)" 3
}

@test "only functions.tsv is needed, and damage is an error" {
	make_report r
	rm r/{objects.tsv,instructions.tsv,stacks.folded,notes.txt}
	report-html r | grep -c wait
	echo short >>r/functions.tsv
	assert_fails 1 'r/functions.tsv:6' report-html r
	assert_fails 1 'absent/functions.tsv' report-html absent
}

@test "the page holds the code of each event's 300 hottest functions" {
	mkdir r
	{
		table 'event|object|start'
		for event in a b; do table "$event|/app|0x"{1..301}; done
	} | tee r/instructions.tsv >r/functions.tsv
	diff <(seq 0 299; seq 301 600) <(report-html r | sed -n 's/^<template id="code-\([0-9]*\)">.*/\1/p')
}

# bats test_tags=browser
@test "in a browser: figures, sorting, filtering, code and events" {
	make_report r
	report-html --title "$HOSTILE" r >page.html
	run in_browser page.html "
		const texts = selector => say(all(selector).map(node => node.textContent).join('|'));
		const names = () => texts('#function-table td.name');
		texts('h1'); texts('.figure b'); texts('.missing li'); say(all('img').length);
		click(all('#function-table th')[2]); names();
		type(all('#function-table input')[0], 'APP'); names();
		click(all('[aria-expanded]')[0]); texts('.hot-lines span'); texts('.skipped');
		click(all('.listing a')[0]); texts('.landed td:nth-child(4)'); say(all('.listing tr').length);
		say(all('#flame-frames svg').length);
		all('select')[0].selectedIndex = 1; all('select')[0].onchange(); names(); say(all('#flame').length);"
	assert_lines "$output" "$HOSTILE" '10|40.0% busy · 60.0% idle|75.0%|2' \
		"10.00% is in /lib/x.so (no-object)|sym-resolve: $HOSTILE" 0 \
		"waitidle|[x.so]no-object|$HOSTILE" "$HOSTILE" '100.0% a.c:7 ' '⋯ 25 instructions without samples' \
		ret 32 5 g 0
}

# bats test_tags=browser
@test "in a browser: a comparison and a batch" {
	make_report a
	make_report b
	sed -i 's/\t60\t/\t10\t/' b/functions.tsv
	report-html --before a b >page.html
	run in_browser page.html "say(all('#function-table .bar').map(node => node.textContent)); say(all('#flame-title')[0].textContent);"
	assert_lines "$output" '-40.00,+30.00,+10.00' 'Flame graph (red grew, blue shrank)'

	cp a/functions.tsv a/overall.tsv
	table 'capture|trust|event|samples|idle_percent|named_percent|reason|page' 'good|ok|clock|9|1.00|2.00||reports/x/report.html' \
		"$HOSTILE|failed|||||cut short|" >a/captures.tsv
	report-html --batch a >page.html
	run in_browser page.html "say(all('#capture-table td:first-child').map(node => node.textContent)); say(all('a').map(node => node.getAttribute('href')));"
	assert_lines "$output" "$HOSTILE,good" ./reports/x/report.html
}
