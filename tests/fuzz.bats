#!/usr/bin/env bats
load common

@test "every fuzz target survives its seeds and past findings" {
	for source in "$ROOT"/tests/fuzz/*.c; do
		target=$(basename "$source" .c)
		[[ $target != replay ]] || continue
		echo "target: $target"
		timeout 120 "$SYMPIPE_BUILD/tests/fuzz/$target" "$ROOT/tests/fuzz/corpus/$target"/* >/dev/null
	done
}
