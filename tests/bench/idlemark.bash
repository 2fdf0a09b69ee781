# shellcheck shell=bash
# The simplest row filter, so these rows also show what the table layer costs beyond copying.
need_kernel || { skip sym-idlemark 'no kernel package' && return; }

# repeated COUNT: the table on stdin, with its rows that many times.
repeated() {
	mawk -v count="$1" 'NR == 1 { print; next } { rows[NR] = $0 }
		END { while (count--) for (i = 2; i <= NR; i++) print rows[i] }'
}

narrow_rows() {
	{ echo name && cut -d ' ' -f 3 System.map; } | repeated 20
}

symbol_rows() {
	ksym-extract System.map | repeated 8
}

sample_rows() {
	mkdir -p idle-guest
	tar -C idle-guest -xf "$SHARED/captures/amd64/archive.tar.zst"
	perf-samples idle-guest/perf.data | sym-resolve --archive idle-guest | repeated 60
}

# The peer is spared suffixes, sections and tasks: it looks up the name alone.
compare_marking() {
	local column peer
	column=$(head -n 1 "$2" | tr '\t' '\n' | grep -nx name | cut -d : -f 1)
	peer="mawk -F '\t' 'NR == FNR { idle[\$1]; next } { print \$0 \"\t\" (\$$column in idle) }' idle-list.tsv"
	compare "sym-idlemark, $1" 5 "sym-idlemark $2" mawk "$peer $2"
	compare "sym-idlemark, $1, pipe" 5 "cat $2 | sym-idlemark" mawk "cat $2 | $peer -"
	compare "sym-idlemark, $1, to the limit" 0.5 "sym-idlemark $2" cat "cat $2"
}

sym-idlemark --list >idle-list.tsv
input idle-narrow.tsv narrow_rows
compare_marking 'names alone' idle-narrow.tsv
input idle-symbols.tsv symbol_rows
compare_marking 'symbol rows' idle-symbols.tsv
[[ -d $SHARED ]] || { skip 'sym-idlemark, sample rows' 'the shared test data is absent' && return; }
input idle-samples.tsv sample_rows
compare_marking 'sample rows' idle-samples.tsv
