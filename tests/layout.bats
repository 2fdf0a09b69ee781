#!/usr/bin/env bats
load common

@test "the folders of lib do not include one another in a cycle" {
	cd "$ROOT"
	# arch/ counts as one more folder, reached through its one header.
	grep -rE '^#include "([a-z]+/|arch\.h)' lib arch |
		sed -E 's|^(lib/)?([a-z]+)/[^:]*:#include "([a-z]+).*|\3 \2|' | sort -u >"$BATS_TEST_TMPDIR/uses"
	grep -x 'base table' "$BATS_TEST_TMPDIR/uses"
	tsort "$BATS_TEST_TMPDIR/uses"
}

@test "library code neither prints nor exits" {
	run nm -A -u "$SYMPIPE_BUILD"/libcore.a "$SYMPIPE_BUILD"/libanalysis.a
	assert_output --regexp ':cli\.o: +U exit'
	assert_equal "$(grep -E ' U (exit|err|errx|warn|warnx|perror|puts|stdout|stderr)$' <<<"$output" | grep -v ':cli\.o:')" ''
}

@test "no two files define one global name" {
	nm -g --defined-only "$SYMPIPE_BUILD"/libcore.a "$SYMPIPE_BUILD"/libanalysis.a | mawk '$2 == "T" { print $3 }' | sort >names
	grep -x ordered_run names
	assert_equal "$(uniq -d names)" ''
}
