# shellcheck shell=bash
# The peer only prints its stacks; we also fold them.

# compare_unwinding JOB CAPTURE COMMAND...
compare_unwinding() {
	[[ -s $2 ]] || { perf record -q -N -e cpu-clock -F 4000 --call-graph dwarf -o "$2.part" "${@:3}" &&
		mv "$2.part" "$2"; } || { skip "DWARF stacks of $1" 'perf cannot record it here' && return; }
	compare "DWARF stacks of $1" 3 \
		"perf-samples --stacks $2 | sym-resolve | sym-demangle | sym-tally --folded" \
		'perf script --no-inline' "perf script --no-inline -i $2"
}

programs=$BENCH/../unwind/programs
compare_unwinding 'python3, folded, 8,000' unwind-2.data /usr/bin/python3 "$programs/interpret.py" 2
compare_unwinding 'python3, folded, 40,000' unwind-10.data /usr/bin/python3 "$programs/interpret.py" 10
# Few samples in very large libraries.
compare_unwinding 'clang, folded' unwind-clang.data clang++ -O2 -c -o unwind.o "$programs/containers.cc"
