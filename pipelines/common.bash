# shellcheck shell=bash
# What every pipeline shares. The build pastes this file into each, so that they stand alone.
set -euo pipefail
shopt -s inherit_errexit nullglob
# What users set for their own commands would change those that run here.
unset GETOPT_COMPATIBLE PARALLEL_ENV POSIXLY_CORRECT TAR_OPTIONS TMOUT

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

# make_absolute VARIABLE
make_absolute() {
	[[ ${!1} == /* ]] || printf -v "$1" %s "$PWD/${!1}"
}

# Some pipelines change their directory.
[[ ! ${TMPDIR:-} ]] || make_absolute TMPDIR

# parse_arguments SHORT LONG ARGUMENT...
# SHORT and LONG are as for getopt(1). The pipeline defines `usage`, which prints its help, and
# `take_option NAME [VALUE]`. The rest is left in `operands`.
parse_arguments() {
	local short=$1 long=,$2, parsed
	operands=("${@:3}")
	# Without options, there is no need to wait for getopt.
	[[ " ${operands[*]}" == *' -'* ]] || return 0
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

# The signal is raised again, since a calling shell's loop goes on after a mere exit.
die_of() {
	trap - "$1"
	kill -s "$1" $$
}

# make_temporary VARIABLE [ABSOLUTE_DIRECTORY]
# A private directory that goes away however the pipeline ends, short of SIGKILL. A trapped signal
# waits for the running commands, so none of them writes in what is being removed.
make_temporary() {
	local made parent=${2:-${TMPDIR:-/tmp}}
	trap remove_temporaries EXIT
	trap 'die_of INT' INT
	trap 'die_of TERM' TERM
	trap 'die_of HUP' HUP
	made=$(exec mktemp -d -p "$parent" ".$program.XXXXXX" 2>&1) || fail "$parent: ${made##*: }"
	temporaries+=("$made")
	printf -v "$1" %s "$made"
}

# write_whole FILE COMMAND...: FILE gets the command's output whole or not at all, and a link to it
# stays a link. Standard output, which is also '-', a device and a pipe are written in place.
write_whole() {
	local file=$1 beside
	if [[ $file == - || -L $file && $file -ef /dev/stdout ]]; then
		"${@:2}"
	elif [[ -e $file && ! -f $file ]]; then
		"${@:2}" >"$file"
	else
		make_absolute file
		[[ ! -L $file ]] || IFS= read -r -d '' file < <(realpath -mz "$file")
		make_temporary beside "${file%/*}/"
		"${@:2}" >"$beside/draft"
		mv -fT "$beside/draft" "$file"
	fi
}
