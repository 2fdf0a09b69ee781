# shellcheck shell=bash
# Summing rows, and drawing stacks.

# A million samples of 5,000 functions, a few of them hot.
sample_rows() {
	mawk -v OFS='\t' 'BEGIN { srand(1)
		print "event", "comm", "samples", "period", "object", "start", "name"
		for (i = 0; i < 1000000; i++) { f = int(5000 * rand() ^ 3)
			print "cycles", "app", 1, 200000 + int(rand() * 9999), "/usr/lib/lib" f % 9 ".so",
				sprintf("0x%016x", f * 64), "engine::Module" f % 50 "::function_" f "(int, char const*)" } }'
}

# A random walk up and down a call tree, in no order.
stacks() {
	mawk 'BEGIN { srand(1); path[0] = "app"
		for (i = 0; i < 50000; i++) { depth = int(depth * rand() ^ 0.1)
			do { depth++; path[depth] = path[depth - 1] ";engine::Module::function_" int(5000 * rand() ^ 3) "(int)" }
			while (rand() < 0.7)
			print path[depth], 1 + int(1 / (rand() + 0.001)) } }'
}

input tally-rows.tsv sample_rows
input tally-stacks.folded stacks

by_awk="mawk -F '\t' 'NR > 1 { key = \$5 FS \$6 FS \$7; s[key] += \$3; p[key] += \$4 }
	END { for (key in s) printf \"%d\t%.0f\t%s\n\", s[key], p[key], key }' tally-rows.tsv | sort -k2,2nr"
compare 'sym-tally --by, 1M rows' 2 'sym-tally --by object,start,name tally-rows.tsv' 'mawk | sort' "$by_awk"

flamegraph=/usr/share/perl5/Devel/NYTProf/flamegraph.pl
if [[ -e $flamegraph ]]; then
	compare 'sym-flame, 50k stacks' 2 'sym-flame tally-stacks.folded' flamegraph.pl "perl $flamegraph tally-stacks.folded"
else
	skip sym-flame 'flamegraph.pl is not installed'
fi
