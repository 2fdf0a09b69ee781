# shellcheck shell=bash
# Loaded by every suite. `make test` puts the commands under test on PATH.
bats_require_minimum_version 1.5.0
bats_load_library bats-support
bats_load_library bats-assert

ROOT=$(cd "$BATS_TEST_DIRNAME/.." && pwd)
SHARED=$ROOT/../shared/data
export LC_ALL=C
# A sanitizer's report must not pass for the exit status of bad input.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99 TSAN_OPTIONS=exitcode=99

setup() {
	set -o pipefail
	cd "$BATS_TEST_TMPDIR" || return
}

need_shared() {
	[[ -d $SHARED ]] || skip "the shared test data is absent"
}

need_commands() {
	local name
	for name; do command -v "$name" >/dev/null || skip "$name is not installed"; done
}

need_file() {
	[[ -e $1 ]] || skip "$1 is not installed"
}

# Sanitizers reserve terabytes of address space, and multiply time and memory.
need_plain_build() {
	[[ -z ${SYMPIPE_SANITIZED:-} ]] || skip "not meaningful under a sanitizer"
}

# guest ARCH: prints a directory with that guest's archive, other captures and expected answers.
# It is shared by all suites: do not write in it.
guest() {
	local directory=$BATS_SUITE_TMPDIR/guest-$1 draft
	if [[ ! -d $directory ]]; then
		draft=$(mktemp -d -p "$BATS_SUITE_TMPDIR")
		tar -C "$draft" -xf "$SHARED/captures/$1/archive.tar.zst"
		tar -C "$draft" -xf "$SHARED/captures/$1/more.tar.zst"
		mv -T "$draft" "$directory" 2>/dev/null || true
	fi
	echo "$directory"
}

# table 'a|b' '1|2': lines with tabs in place of the bars.
table() {
	printf '%s\n' "$@" | tr '|' '\t'
}

# columns a,b < TABLE: those columns without the header, with bars between them.
columns() {
	mawk -F '\t' -v wanted="$1" '
		NR == 1 {
			for (i = 1; i <= NF; i++) place[$i] = i
			count = split(wanted, names, ",")
			for (i = 1; i <= count; i++)
				if (!(names[i] in place)) { print "no column " names[i] > "/dev/stderr"; exit 1 }
			next
		}
		{ for (i = 1; i <= count; i++) printf "%s%s", $place[names[i]], i < count ? "|" : "\n" }'
}

# assert_lines ACTUAL LINE...
assert_lines() {
	assert_equal "$1" "$(printf '%s\n' "${@:2}")"
}

# assert_fails STATUS TEXT COMMAND...: the command exits so, and says TEXT on stderr.
assert_fails() {
	run --separate-stderr "${@:3}"
	assert_failure "$1"
	# shellcheck disable=SC2154
	[[ $stderr == *"$2"* ]] || fail "stderr lacks '$2': $stderr"
}

# within MEGABYTES COMMAND...: in that address space and 20 s.
within() {
	local limit=$(($1 * 1024))
	[[ -z ${SYMPIPE_SANITIZED:-} ]] || limit=unlimited
	# shellcheck disable=SC2016
	bash -c 'ulimit -v "$0" && SYMPIPE_THREADS=2 exec timeout 20 "$@"' "$limit" "${@:2}"
}

# assert_refuses_quickly MEGABYTES TEXT COMMAND...
assert_refuses_quickly() {
	assert_fails 1 "$2" within "$1" "${@:3}"
}

# peak_kilobytes COMMAND...: its largest resident size. Its output is discarded.
peak_kilobytes() {
	/usr/bin/time -f %M -o "$BATS_TEST_TMPDIR/peak" "$@" >/dev/null && cat "$BATS_TEST_TMPDIR/peak"
}
