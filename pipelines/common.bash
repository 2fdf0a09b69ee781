# shellcheck shell=bash
# What every pipeline shares. The build pastes this file into each, so that they stand alone.
set -euo pipefail
shopt -s inherit_errexit nullglob

program=${0##*/}
# The filters that were installed with this pipeline come before any others.
case $0 in
/*) PATH=${0%/*}:$PATH ;;
*/*) PATH=$PWD/${0%/*}:$PATH ;;
esac

warn() {
	printf '%s: %s\n' "$program" "$1" >&2
}

fail() {
	warn "$1"
	exit 1
}

misuse() {
	warn "$1"
	printf "Try '%s --help'.\n" "$program" >&2
	exit 2
}

# parse_arguments SHORT LONG ARGUMENT...
# SHORT and LONG are as for getopt(1). The pipeline defines `usage`, which prints its help, and
# `take_option NAME [VALUE]`. The rest is left in `operands`.
parse_arguments() {
	local short=$1 long=,$2, parsed
	parsed=$(getopt -n "$program" -o "h$short" -l "help,version$long" -- "${@:3}") ||
		{ printf "Try '%s --help'.\n" "$program" >&2 && exit 2; }
	eval "set -- $parsed"
	while [[ $1 != -- ]]; do
		case $1 in
		-h | --help) usage && exit ;;
		--version) echo "$program (sympipe) @VERSION@" && exit ;;
		esac
		if [[ $1 == --* && $long == *,"${1#--}":,* || $1 == -? && $short == *"${1#-}":* ]]; then
			take_option "$1" "$2"
			shift
		else
			take_option "$1"
		fi
		shift
	done
	# shellcheck disable=SC2034
	operands=("${@:2}")
}

temporaries=()

remove_temporaries() {
	((${#temporaries[@]} == 0)) || rm -rf -- "${temporaries[@]}"
}

# make_temporary VARIABLE [DIRECTORY]
# A private directory that goes away however the pipeline ends, short of SIGKILL. Results are
# written in one beside their final name, then renamed.
make_temporary() {
	local made parent=${2:-${TMPDIR:-/tmp}}
	trap remove_temporaries EXIT
	trap 'exit 130' INT
	trap 'exit 143' TERM HUP
	made=$(mktemp -d -p "$parent" ".$program.XXXXXX" 2>&1) || fail "$parent: ${made##*: }"
	[[ $made == /* ]] || made=$PWD/$made
	temporaries+=("$made")
	printf -v "$1" %s "$made"
}

# open_archive PATH DIRECTORY: sets `capture`, and `sources` to the options that name its symbols.
# A tar is unpacked below DIRECTORY, which then becomes the working directory, so that paths in
# results and messages are the same on every run.
open_archive() {
	local symbols
	capture-unpack --null -o "$2/archive" -- "$1" >"$2/layout"
	{ IFS= read -r -d '' capture && IFS= read -r -d '' symbols; } <"$2/layout"
	if [[ $symbols == "$2"/* ]]; then
		[[ $capture == /* ]] || capture=$PWD/$capture
		cd "$2"
		capture=${capture#"$2"/} symbols=${symbols#"$2"/}
	fi
	# shellcheck disable=SC2034
	sources=(${symbols:+--archive "$symbols"})
}
