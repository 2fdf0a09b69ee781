# shellcheck shell=bash
# Many archives at once, against perf on what `perf archive` makes of the same captures.

# Four seconds of a compressor that we start, packed both ways and copied 100 times.
make_fleet() {
	local i
	rm -rf fleet.part && mkdir -p fleet.part/{ours,perf} && cd fleet.part || return
	perf --buildid-dir "$PWD/cache" record -q -e cpu-clock -F 997 -g -o perf.data -- \
		bash -c 'timeout 4 xz -9 </dev/urandom >/dev/null; true' || return
	PERF_BUILDID_DIR=$PWD/cache perf --buildid-dir "$PWD/cache" archive perf.data >/dev/null || return
	capture-pack -o pack.tar.zst perf.data || return
	for i in {1..100}; do
		cp pack.tar.zst "ours/$i.tar.zst" && cp perf.data "perf/$i.data" && cp perf.data.tar.bz2 "perf/$i.data.tar.bz2"
	done
	cd .. && mv fleet.part fleet
}

# finished_batch N: a batch of N finished jobs, each a copy of one real report, and its plan.
finished_batch() {
	local i
	rm -rf "merge-$1" && mkdir -p "merge-$1/reports"
	capture-report -o "merge-$1/model" fleet/pack.tar.zst
	echo made >"merge-$1/model/stamp"
	printf 'capture\tjob\tstamp\tproblem\n'
	for ((i = 0; i < $1; i++)); do
		cp -rl "merge-$1/model" "merge-$1/reports/$i"
		printf '%d\t%d\tmade\t\n' "$i" "$i"
	done
}

merge_command() {
	echo "for part in '' --stacks --captures; do capture-merge --batch merge-$1 \$part merge-$1.tsv; done"
}

if [[ ! -d fleet ]] && ! (make_fleet); then
	skip capture-batch 'perf cannot record here'
	return
fi

peer="rm -rf fleet/theirs; parallel --will-cite 'mkdir -p fleet/theirs/{#} && tar -xf {}.tar.bz2 -C fleet/theirs/{#} &&
	perf --buildid-dir fleet/theirs/{#} report -i {} --stdio --no-children -g none --no-inline >fleet/theirs/{#}.txt' ::: fleet/perf/*.data"
# Inputs that are still being written back to disk would slow the first runs.
sync
RUNS=3 compare 'capture-batch, 100 archives' 5 'rm -rf fleet/out; capture-batch -o fleet/out fleet/ours' \
	'parallel, tar, perf' "$peer"
RUNS=1 compare 'capture-batch --functions-only, 100' 5 \
	'rm -rf fleet/out; capture-batch --functions-only -o fleet/out fleet/ours' 'parallel, tar, perf' "$peer"
compare 'capture-diff, two archives' 2 'capture-diff fleet/ours/{1,2}.tar.zst' 'perf diff' \
	'perf --buildid-dir fleet/cache diff fleet/perf/{1,2}.data'

# Linear time makes this ratio 1.
input merge-100.tsv finished_batch 100
input merge-1000.tsv finished_batch 1000
compare 'capture-merge, 1,000 reports' 0.9 "$(merge_command 1000)" '100 reports, ten times' \
	"for _ in {1..10}; do $(merge_command 100); done"
