#!/usr/bin/env bats
load common

RECIPES=$ROOT/examples/recipes

# Through sym-tally, so that the recipes meet the escapes and numbers that the filters write.
batch_table() {
	table 'capture|event|period|object|start|name|demangled|idle|status' \
		'a|e|60|kernel|0xffffffff81000000|wait|wait|1|ok' 'a|e|40|kernel|0xffffffff81000010|f|f|0|ok' \
		'b|e|100|kernel|0xffffffff81000010|f|f|0|ok' 'c|e|10|kernel|0xffffffff81000010|f|f|0|ok' \
		'c|e|90|/app|0x10|g|\x22g, "|0|ok' | sym-tally --by object,start,name,demangled,idle,status
}

@test "awk: the busy share" {
	assert_lines "$(batch_table | "$RECIPES/busy.sh" | columns event,busy_percent)" 'e|80.00'
}

@test "awk: addresses compare as text" {
	assert_lines "$(batch_table | "$RECIPES/function-at.sh" 0xffffffff81000000 | columns name)" wait
}

@test "Miller: sums by object" {
	need_commands mlr
	assert_lines "$(batch_table | "$RECIPES/by-object.sh" | columns object,period,functions)" 'kernel|150|3' '/app|90|1'
}

@test "sqlite3: outliers in a batch" {
	need_commands sqlite3
	assert_lines "$(batch_table | "$RECIPES/outliers.sh" | columns capture,demangled,percent,mean)" 'c|\x22g, "|90.0|30.0'
}
