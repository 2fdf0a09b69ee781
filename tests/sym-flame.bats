#!/usr/bin/env bats
load common
load browser

# frames < SVG: x|width|y|tooltip
frames() {
	sed -n 's/^<svg x="\([^"]*\)%" width="\([^"]*\)%" y="\([0-9]*\)".*<title>\(.*\)<\/title>.*/\1|\2|\3|\4/p'
}

tooltips() {
	frames | cut -d '|' -f 4-
}

@test "frames are as wide as their weight, in the order of their names" {
	printf '%s\n' 'a;c 1' 'ab 2' 'a;b 2' 'a 1' 'a;b 2' >in
	assert_lines "$(sym-flame in | frames)" '0.000000|100.000000|72|all (8, 100.00%)' \
		'0.000000|75.000000|54|a (6, 75.00%)' '0.000000|50.000000|36|b (4, 50.00%)' \
		'50.000000|12.500000|36|c (1, 12.50%)' '75.000000|25.000000|54|ab (2, 25.00%)'
	assert_lines "$(sym-flame --icicle in | frames | cut -d '|' -f 3)" 36 54 72 72 54
}

@test "order, line ends, comments and compression do not change the picture" {
	printf '%s\n' 'a;b 1' 'a;bb 2' 'a;b;c 3' '#w;d 4' >in
	sym-flame in >expected
	grep -q '<title>#w (4' expected
	{ printf '\xef\xbb\xbf# taken on day 5\r\n\r\n' && tac in | sed 's/$/ \r/' | head -c -2; } | zstd -q | sym-flame | cmp - expected
}

@test "every frame's weight agrees with flamegraph.pl" {
	need_file /usr/share/perl5/Devel/NYTProf/flamegraph.pl
	mawk 'BEGIN { srand(2); for (i = 0; i < 2000; i++) {
		stack = "app"; for (depth = rand() * 7; depth > 0; depth--) stack = stack ";f" int(rand() * 4) * 7
		print stack, 1 + int(rand() * 50) } }' >in
	perl /usr/share/perl5/Devel/NYTProf/flamegraph.pl --minwidth 0 in |
		sed -n 's/.*<title>\([^ ]*\) (\([0-9,]*\) samples.*/\1 \2/p' | tr -d , | sort >expected
	(($(wc -l <expected) > 1000))
	sym-flame --resolution 0 in | tooltips | sed 's/ (\([0-9]*\),.*/ \1/' | sort | cmp - expected
}

@test "narrow frames are left out, and their weight is not" {
	printf '%s\n' 'a;big 99999' 'a;small 1' >in
	assert_lines "$(sym-flame in | tooltips)" 'all (100000, 100.00%)' 'a (100000, 100.00%)' 'big (99999, 100.00%)'
	sym-flame --resolution 0 in | grep -c 'small (1, 0.00%)'
}

@test "any name and title leave well-formed XML" {
	need_commands xmllint
	printf 'a<b>&"c;]]></svg><script>;\xff\x01\xef\xbf\xbf\xc3\xa9 1\n' | sym-flame --title $'<&\x02' >out.svg
	assert_equal "$(xmllint --xpath 'count(//*[local-name()="script"])' out.svg)" 1
	assert_equal "$(xmllint --xpath 'string((//*[local-name()="title"])[4])' out.svg)" '\xff\x01\xef\xbf\xbfé (1, 100.00%)'
}

@test "a comparison matches rebuilt names, and shows what is new and gone" {
	printf '%s\n' 'v1;main;f.isra.0 10' 'v1;main;old 10' >before
	printf '%s\n' 'v2;main;f.isra.3 20' 'v2;main;young 20' >after
	sym-flame --drop-root --before before after >out.svg
	assert_lines "$(frames <out.svg | cut -d '|' -f 2,4 | tail -n 3)" '50.000000|f (10, 50.00% → 20, 50.00%)' \
		'25.000000|old (10, 50.00% → 0, 0.00%)' '25.000000|young (0, 0.00% → 20, 50.00%)'
	grep -q '>f (.*fill="#ebebeb"' out.svg
	grep -q '>old (.*fill="#....ff"' out.svg
	grep -q '>young (.*fill="#ff' out.svg
	sym-flame --drop-root --absolute --before before after | grep -c '>f (.*fill="#f'
	printf '%s\n' 'main;f 10 20' 'main;old 10 0' 'main;young 0 20' | sym-flame | cmp - out.svg
}

@test "a name that ends in a number is no comparison" {
	assert_lines "$(printf '%s\n' 'step 12 3' 'g 1' | sym-flame | tooltips | tail -n 1)" 'step 12 (3, 75.00%)'
}

@test "bad input is named, and nothing is drawn" {
	printf 'a 1\nb 1.5\n' >in
	assert_fails 1 "in:2: expected 'frame;frame WEIGHT'" sym-flame in
	assert_output ''
	printf 'a 18446744073709551615\nb 1\n' >in
	assert_fails 1 'in:2: the stacks' sym-flame in
	assert_fails 1 'no stacks to compare' sym-flame --before /dev/null in
	sym-flame </dev/null | grep -c '(no stacks)'
}

# bats test_tags=browser
@test "in a browser: zoom, search and reset" {
	printf '%s\n' 'main;f(int*);g;f(int*) 2499' 'main;f(int*);tiny 1' 'main;h 7500' | sym-flame >out.svg
	run in_browser out.svg "
		const shown = () => say(all('#flame-frames svg:not([display=none])').map(node =>
			node.lastChild.textContent + '=' + Math.round(parseFloat(node.getAttribute('width')))));
		const frame = name => all('#flame-frames svg').find(node => node.textContent.startsWith(name));
		shown(); click(frame('f(').children[1]); shown(); click(frame('tiny')); shown();
		click(all('button')[0]); shown();
		for (const query of ['F(int*', '/^(g|h)$/']) {
			type(all('input')[0], query);
			say(all('.match').length + ' ' + all('#flame-matched')[0].textContent);
		}"
	assert_lines "$output" 'all=100,main=100,f(int*)=25,g=25,f(int*)=25,h=75' \
		'all=100,main=100,f(int*)=100,g=100,f(int*)=100' 'all=100,main=100,f(int*)=100,tiny=100' \
		'all=100,main=100,f(int*)=25,g=25,f(int*)=25,h=75' '2 25.00% matched' '2 99.99% matched'
}

@test "an endless line is refused" {
	assert_refuses_quickly 128 'longer than the limit of 8 MiB' sym-flame /dev/zero
}
