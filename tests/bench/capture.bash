# shellcheck shell=bash
# Whole pipelines against perf, on recordings of node. perf's cache of binaries stays with the inputs.
export HOME=$WORK

# record FILE SECONDS [OPTION...]
record() {
	[[ -s $1 ]] || perf record -q -e cpu-clock -F 20000 -g "${@:3}" -o "$1" node "$BENCH/load.js" "$2"
}

if ! record node.data 18; then
	skip 'captures' 'perf cannot record here'
	return
fi
record node-z.data 18 -z
record node-short.data 0.5

report='perf report --stdio --no-children --no-inline'
samples=$(($(perf-samples node.data 2>/dev/null | wc -l) / 1000))k

compare "hot functions, $samples samples" 5 'capture-report node.data' \
	'perf report' "$report -g none -i node.data"
compare 'hot functions, -z' 5 'capture-report node-z.data' \
	'perf report' "$report -g none -i node-z.data"
compare 'hot functions, 0.5 s recorded' 2 'capture-report node-short.data' \
	'perf report' "$report -g none -i node-short.data"
compare "a named row per sample, $samples" 3 'perf-samples node.data | sym-resolve | sym-demangle' \
	'perf script -G' 'perf script -G -i node.data'
compare "folded stacks, $samples samples" 5 \
	'perf-samples --stacks node.data | sym-resolve | sym-demangle | sym-tally --folded' \
	'perf report -g folded' "$report -g folded,0,caller,count -i node.data"

RUNS=2 compare 'pack' 3 'capture-pack -o node.tar.zst node-short.data' 'perf archive' 'perf archive node-short.data'
printf '%-44s %d bytes; the capture and what perf archive wrote: %d\n' 'pack size' \
	"$(wc -c <node.tar.zst)" "$(cat node-short.data node-short.data.tar.bz2 | wc -c)"
