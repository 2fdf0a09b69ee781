#!/bin/sh
# awk: the instructions that call a function: directly, through its PLT or GOT entry, or as a tail call.
# usage: ins-annotate FILE | callers.sh NAME
CALLEE=$1 awk -F '\t' '
	NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; print; next }
	$column["kind"] == "call" || $column["flags"] ~ /tail|indirect/ {
		callee = $column[$column["flags"] ~ /indirect/ ? "comment" : "target_name"]
		sub(/@(plt|got)$/, "", callee)
		if (callee == ENVIRON["CALLEE"] && $column["name"] !~ /@plt$/) print
	}'
