# shellcheck shell=bash
# Stacks as sorted lines, one for each sample, leaf first. perf prints addresses within their files,
# so an address is written as its place in a page.

# each_sample COLUMN SEPARATOR < TREE: that column of each frame.
each_sample() {
	columns "frame,parent,samples,$1" | mawk -F '|' -v separator="$2" '{
		stack[$1] = $4 ($2 == "" ? "" : separator stack[$2])
		for (i = 0; i < $3; i++) print stack[$1]
	}' | sort
}

# named_stacks < RESOLVED_TREE: a kernel frame is K, and the root of a cut stack is followed by CUT.
named_stacks() {
	columns frame,parent,samples,mode,cut,name | mawk -F '|' -v OFS='\t' '
		BEGIN { print "frame", "parent", "samples", "text" }
		{ print $1, $2, $3, ($4 != "user" ? "K" : $6 == "" ? "?" : $6) ($5 && $2 == "" ? " CUT" : "") }' |
		each_sample text ' ' | sed -E 's/^(K )+/K /' | sort
}

# our_stacks LESS < TREE. Unwinding, perf takes one from a return address, even from a handler's into
# its trampoline: the frame above an interrupted one. It leaves the kernel's own chains alone.
our_stacks() {
	columns frame,parent,samples,mode,caller,ip | mawk -F '|' -v OFS='\t' -v less="$1" '
		BEGIN { print "frame", "parent", "samples", "place" }
		{
			interrupted[$1] = $4 == "user" && !$5
			returns = $4 == "user" && ($5 || (interrupted[$2] && !$3))
			place = ("0x" substr($6, length($6) - 2)) - (returns ? less : 0)
			print $1, $2, $3, sprintf("%03x", (place + 4096) % 4096)
		}' | each_sample place ' '
}

# perf_stacks [COMM] < SCRIPT_OUTPUT. An address of all ones is how perf says that it lost its way.
perf_stacks() {
	mawk -v RS= -F '\n' -v comm="${1:-}" 'comm == "" || index($1, comm) {
		stack = ""
		for (i = 2; i <= NF; i++) {
			split($i, words, " ")
			if (words[1] != "ffffffffffffffff")
				stack = stack " " substr("00" words[1], length(words[1]))
		}
		print substr(stack, 2)
	}' | sort
}

# not_starting_any FILE < STACKS: those that are not the start of a stack in FILE.
not_starting_any() {
	mawk 'NR == FNR { start = ""; for (i = 1; i <= NF; i++) known[start = start (i > 1 ? " " : "") $i]; next }
		!($0 in known)' "$1" -
}
