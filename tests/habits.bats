#!/usr/bin/env bats
# What holds for every command.
# shellcheck disable=SC2317 # each_command calls the checks
load common

# each_command CHECK: runs CHECK NAME for all, and names every command that fails it.
each_command() {
	local source name failed=()
	for source in "$ROOT"/bin/*.c "$ROOT"/pipelines/*; do
		name=$(basename "$source" .c)
		[[ $name == *.bash ]] || "$1" "$name" </dev/null || failed+=("$name")
	done
	assert_equal "failed: ${failed[*]}" 'failed: '
}

long_options() {
	"$1" --help | grep -oE '^ +(-., )?--[a-z0-9-]+' | grep -oE -- '--.*'
}

@test "--help and -h give usage and an example on stdout" {
	check() {
		"$1" --help >help 2>errors && "$1" -h | cmp - help && [[ ! -s errors ]] &&
			grep -q "^usage: $1 " help && sed -n '/^Example/,/^$/p' help | grep -q "$1"
	}
	each_command check
}

@test "--version gives the Makefile's" {
	version=$(sed -n 's/^VERSION := //p' "$ROOT/Makefile")
	check() { [[ $("$1" --version) == "$1 (sympipe) $version" ]]; }
	each_command check
}

@test "misuse exits 2, and points to --help" {
	check() {
		"$1" --no-such-option >out 2>errors
		(($? == 2)) && [[ ! -s out ]] && grep -q "^$1: .*no-such-option" errors && grep -q -- "$1 --help" errors
	}
	each_command check
}

# What a command needs before an operand means anything.
run_on() {
	local needs=()
	case $1 in
	sym-tally) needs=(--folded) ;;
	sym-resolve) needs=(--archive .) ;;
	capture-pack | capture-collect | capture-unpack) needs=(-o out) ;;
	capture-batch) needs=(-o batch) ;;
	capture-plan) needs=(--batch . --work .) ;;
	capture-merge) needs=(--batch .) ;;
	sym-diff | capture-diff) set -- "$@" "${!#}" ;;
	esac
	"$1" "${needs[@]}" "${@:2}" >said 2>&1
}

@test "after --, an operand may look like an option" {
	check() {
		run_on "$1" -- --version
		(($? != 2)) && grep -q -- --version said && ! grep -q '(sympipe)' said
	}
	each_command check
}

@test "- is standard input, never a file of that name" {
	check() {
		[[ $1 != report-html ]] || return 0 # its operand is a directory
		run_on "$1" -
		(($? != 2)) && ! grep -q 'No such file' said
	}
	each_command check
}

@test "the man page has every option" {
	check() {
		local option missing=0
		grep -q "^\.Nm $1$" "$ROOT/docs/$1.1" || return
		for option in $(long_options "$1"); do
			[[ $option == --help || $option == --version ]] || grep -qE "Fl (.* , )?${option#-}( |$)" "$ROOT/docs/$1.1" ||
				{ echo "$1 lacks $option" && missing=1; }
		done
		return "$missing"
	}
	each_command check
}

@test "bash completes options, and leaves the rest to file names" {
	# complete_words NAME WORD...: what bash would offer for the last word.
	complete_words() {
		# shellcheck disable=SC2016
		bash -c 'source "./$1"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
			[[ $(complete -p "$1") == *"-o default -F _sympipe $1" ]] && _sympipe "$1" "${!#}" && echo "${COMPREPLY[*]}"' bash "$@"
	}
	check() {
		cp "$ROOT/scripts/completion.bash" "$1"
		[[ $(complete_words "$1" --vers) == --version && $(complete_words "$1" -) == "$(long_options "$1" | xargs)" ]]
	}
	each_command check
	assert_equal "$(complete_words sym-tally --f)" '--folded --first-event'
	assert_equal "$(complete_words sym-tally -- --f)" ''
	assert_equal "$(complete_words sym-tally f)" ''
}
