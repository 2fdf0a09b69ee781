#!/bin/sh
# awk: the static call graph for Graphviz. Tail calls are dashed.
# usage: ins-annotate FILE | call-graph.sh | dot -Tsvg >calls.svg
awk -F '\t' '
	function quoted(name) { gsub(/"/, "\\\"", name); return "\"" name "\"" }
	NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; print "digraph calls {"; next }
	{ caller = $column["name"]; callee = $column["target_name"]; is_tail = $column["flags"] ~ /tail/ }
	caller != "" && callee != "" && ($column["kind"] == "call" || is_tail) {
		edge = quoted(caller) " -> " quoted(callee) (is_tail ? " [style=dashed]" : "")
		if (!seen[edge]++) print "\t" edge
	}
	END { print "}" }' "$@"
