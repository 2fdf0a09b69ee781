# shellcheck shell=bash
# Whole pipelines against perf. perf's cache of binaries stays with the inputs.
export HOME=$WORK

# record FILE OPTION... -- COMMAND...
record() {
	[[ -s $1 ]] || perf record -q -e cpu-clock -F 20000 -g -o "$1" "${@:2}" >/dev/null
}

# One process that comes back to the same places, and hundreds that seldom do.
node=(node "$BENCH/load.js")
build=(make -s -B -j1 -C "$BENCH/../.." BUILD="$WORK/built")
if ! record node.data -- "${node[@]}" 18; then
	skip 'captures' 'perf cannot record here'
	return
fi
# These have no build ids. From an earlier boot they would get fewer names, and so look faster.
rm -f node-z.data node-pipe.data
record node-z.data -z -- "${node[@]}" 18
record node-short.data -- "${node[@]}" 0.5
record node-threads.data --threads -- "${node[@]}" 4
input node-pipe.data perf record -q -e cpu-clock -F 20000 -g -o - -- "${node[@]}" 4
MAKEFLAGS='' record build.data -- "${build[@]}"

report='perf report --stdio --no-children --no-inline'

# compare_hot JOB GOAL FILE
compare_hot() {
	compare "hot functions, $1" "$2" "capture-report $3" 'perf report' "$report -g none -i $3"
}

for workload in node build; do
	file=$workload.data
	job="$workload, $(($(perf-samples $file 2>/dev/null | wc -l) / 1000))k samples"
	compare_hot "$job" 5 $file
	compare "a named row each, $job" 3 "perf-samples $file | sym-resolve | sym-demangle" \
		'perf script -G' "perf script -G -i $file"
	compare "folded stacks, $job" 5 \
		"perf-samples --stacks $file | sym-resolve | sym-demangle | sym-tally --folded" \
		'perf report -g folded' "$report -g folded,0,caller,count -i $file"
done
compare_hot 'node, -z' 5 node-z.data
compare_hot 'node for 0.5 s' 2 node-short.data
compare_hot 'node for 4 s, --threads' 2 node-threads.data
compare 'hot functions, node for 4 s, from a pipe' 2 'cat node-pipe.data | capture-report -' \
	'perf report' "cat node-pipe.data | $report -g none -i -"

RUNS=2 compare 'pack' 3 'capture-pack -o node.tar.zst node-short.data' 'perf archive' 'perf archive node-short.data'
printf '%-44s %d bytes; the capture and what perf archive wrote: %d\n' 'pack size' \
	"$(wc -c <node.tar.zst)" "$(cat node-short.data node-short.data.tar.bz2 | wc -c)"
