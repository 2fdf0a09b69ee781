#!/bin/sh
# awk: the share of each event's period that is not idle.
# usage: busy.sh functions.tsv
awk -F '\t' -v OFS='\t' '
	NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; print "event", "busy_percent"; next }
	{
		event = $column["event"]
		if (!(event in total)) events[++count] = event
		total[event] += $column["period"]
		if ($column["idle"] == 0) busy[event] += $column["period"]
	}
	END { for (i = 1; i <= count; i++) print events[i], sprintf("%.2f", 100 * busy[events[i]] / total[events[i]]) }
' "$@"
