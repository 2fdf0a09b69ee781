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

# The same walk as a call tree's rows.
call_tree() {
	mawk -F ';' -v OFS='\t' 'BEGIN { print "frame", "parent", "period", "name" }
		{ split($NF, leaf, " "); $NF = leaf[1]
			for (i = 1; i <= NF; i++) print ++frame, (i > 1 ? frame - 1 : ""), (i == NF ? leaf[2] : 0), $i }' tally-stacks.folded
}

input tally-rows.tsv sample_rows
input tally-stacks.folded stacks
input tally-tree.tsv call_tree

by_awk="mawk -F '\t' 'NR > 1 { key = \$5 FS \$6 FS \$7; s[key] += \$3; p[key] += \$4 }
	END { for (key in s) printf \"%d\t%.0f\t%s\n\", s[key], p[key], key }' tally-rows.tsv | sort -k2,2nr"
compare 'sym-tally --by, 1M rows' 2 'sym-tally --by object,start,name tally-rows.tsv' 'mawk | sort' "$by_awk"

folded_awk="mawk -F '\t' 'NR > 1 { stack[\$1] = \$2 ? stack[\$2] \";\" \$4 : \$4; if (\$3) sum[stack[\$1]] += \$3 }
	END { for (key in sum) print key, sum[key] }' tally-tree.tsv | sort"
compare 'sym-tally --folded, 50k stacks' 2 'sym-tally --folded tally-tree.tsv' 'mawk | sort' "$folded_awk"

diff_awk="mawk -F '\t' 'FNR == 1 { side++; next } { names[\$7]; p[side, \$7] += \$4; total[side] += \$4 }
	END { for (name in names) print p[2, name] / total[2] - p[1, name] / total[1], name }' tally-rows.tsv{,} | sort -gr"
compare 'sym-diff, 1M rows a side' 2 'sym-diff tally-rows.tsv{,}' 'mawk | sort' "$diff_awk"

flamegraph=/usr/share/perl5/Devel/NYTProf/flamegraph.pl
if [[ -e $flamegraph ]]; then
	compare 'sym-flame, 50k stacks' 2 'sym-flame tally-stacks.folded' flamegraph.pl "perl $flamegraph tally-stacks.folded"
else
	skip sym-flame 'flamegraph.pl is not installed'
fi
