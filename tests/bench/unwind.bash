# shellcheck shell=bash
# The peer only prints its stacks; we also fold them.
record_python() {
	perf record -q -N -e cpu-clock -F 4000 --call-graph dwarf -o "$1.part" \
		/usr/bin/python3 "$BENCH/../unwind/programs/interpret.py" "$2" && mv "$1.part" "$1"
}

compare_unwinding() {
	[[ -s unwind-$1.data ]] || record_python "unwind-$1.data" "$1" ||
		{ skip 'DWARF stacks' 'perf cannot record here' && return; }
	compare "DWARF stacks of python3, folded, $2" 3 \
		"perf-samples --stacks unwind-$1.data | sym-resolve | sym-demangle | sym-tally --folded" \
		'perf script --no-inline' "perf script --no-inline -i unwind-$1.data"
}

compare_unwinding 2 '8,000'
compare_unwinding 10 '40,000'
