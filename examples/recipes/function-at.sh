#!/bin/sh
# awk: the rows of the function that starts at an address. The empty string makes awk compare text:
# as doubles, neighbouring kernel addresses would be equal.
# usage: function-at.sh 0xffffffff81000100 instructions.tsv
address=$1
shift
awk -F '\t' -v address="$address" '
	NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; print; next }
	$column["start"] "" == address
' "$@"
