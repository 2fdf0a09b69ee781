#!/usr/bin/env bash
# What `make pipeline-demo` shows. Each command is printed, then run; none needs perf, root or a network.
# shellcheck disable=SC2016
set -euo pipefail

archive=$(realpath "$(dirname "$0")")/demo/capture.tar.zst
work=$(realpath "$(mktemp -d)")
trap 'rm -rf "$work"' EXIT
cd "$work"
capture-unpack -o cap "$archive" >/dev/null

# pick COLUMNS [ROWS]: those columns of the first rows, lined up.
pick() {
	awk -F '\t' -v wanted="$1" -v rows="${2:-1000}" '
		NR == 1 { count = split(wanted, names, ","); for (i = 1; i <= NF; i++) place[$i] = i }
		NR <= rows + 1 {
			last = NR
			for (i = 1; i <= count; i++) {
				cell[NR, i] = $place[names[i]]
				if (length(cell[NR, i]) > width[i]) width[i] = length(cell[NR, i])
			}
		}
		END {
			for (row = 1; row <= last; row++) {
				line = ""
				for (i = 1; i <= count; i++) line = line sprintf("%-" width[i] + 2 "s", cell[row, i])
				sub(/ +$/, "", line)
				print line
			}
		}'
}

# show TITLE COMMAND
show() {
	printf '\n# %s\n$ %s\n' "$1" "$2"
	eval "$2" 2>messages | sed 's/^/  /' || { cat messages >&2 && return 1; }
}

echo "An arm64 capture, read on $(uname -m). 'pick' only chooses columns and lines them up."

lib=cap/root/opt/hot/lib/libhot.so
show 'The five filters in one pipe: a row for each instruction, with what each filter added' \
	"ksym-extract --functions $lib | ksym-fold | sym-demangle | sym-idlemark |
    ins-annotate --object $lib --symbol hot_crc32 |
    pick name,str_offset,idle,offset,mnemonic,operands,kind,target_name 12"

show 'Samples become named rows. How much of the time was the machine idle?' \
	'perf-samples --tally cap/perf.data | sym-resolve --archive cap | sym-demangle | sym-idlemark >rows &&
    sym-tally --by idle rows | pick idle,samples,percent'

show 'Hot functions, as shares of the busy time; capture-report ARCHIVE does the same in one step' \
	'sym-idlemark --drop rows | sym-tally --by object,start,name,status | tee hot |
    pick percent,samples,name,status,object 8'

hottest=$(pick name 1 <hot | tail -n 1)
show "The hottest function's instructions" \
	"ins-annotate --pretty --context 1 --symbol $hottest rows"

show "The kernel's names as one string table" \
	'ksym-extract cap/kallsyms | ksym-fold --stats | pick strings,raw_bytes,blob_bytes,saved_bytes,saved_percent 1'

show 'C++, Rust and OCaml names' \
	'printf "%s\n" _ZNSt6vectorIiSaIiEE5clearEv _ZN4core3fmt5write17h0123456789abcdefE \
    _RNvNtCs1234_4ring5queue4push camlStdlib__List.map_333 | sym-demangle | pick lang,demangled'
