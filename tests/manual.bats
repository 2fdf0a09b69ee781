#!/usr/bin/env bats
# Runs the examples in the README and the man pages.
load common
load capture

DEMO=$ROOT/examples/demo/capture.tar.zst

# Both extractors print a blank line after each example.
readme_examples() {
	mawk '/^## / { wanted = $0 == "## Use" } wanted { print /^    / ? substr($0, 5) : "" }' "$ROOT/README.md"
}

page_examples() {
	mawk '
		/^\.Sh / { wanted = $2 == "EXAMPLES" }
		!wanted { next }
		/^\.Bd .*-literal/ { literal = 1; next }
		/^\.Ed/ { literal = 0; print "" }
		literal { print }
		/^\.Dl / { print substr($0, 5) "\n" }' "$1" | sed 's/\\&//g; s/\\-/-/g; s/\\(aq/'\''/g; s/\\e/\\/g'
}

# The system's files and other hosts become the test's own.
localize() {
	sed -E 's,^sudo ,,; s, /(boot|proc|srv)\b, \1,g; s/ -S :,[^ ]+/ -S :/'
}

# split_examples NAME: each example on stdin becomes a script, NAME-1.sh and so on.
split_examples() {
	localize | mawk -v RS= -v name="$1" '{ print >(name "-" NR ".sh") }'
}

# A gzipped arm64 Image: its header, functions that only return, and the kernel's tables.
boot_image() {
	{
		printf 'ffff800008000000 T _text\nffff800008000040 T _stext\nffff800008000040 T vfs_read\n'
		seq 0 599 | mawk '{ printf "ffff800008%06x t function_%d\n", 68 + 4 * $1, $1 }'
		printf 'ffff800008002000 T _etext\n'
	} | ksym-extract | ksym-fold --emit kallsyms | as -o tables.o
	objcopy -O binary -j .rodata tables.o tables.bin
	{
		head -c 56 /dev/zero
		printf 'ARMd\0\0\0\0'
		printf '\xc0\x03\x5f\xd6%.0s' {1..2032}
		cat tables.bin
	} | gzip
}

# Every file that an example reads.
make_files() {
	local name
	mkdir archives boot cap proc srv work
	tar -C cap -xf "$DEMO"
	for name in app capture main branch archives/a srv/a; do cp "$DEMO" $name.tar.zst; done
	cp cap/perf.data .
	cp cap/kallsyms proc
	grep -v '\[' cap/kallsyms >System.map
	cp cap/root/opt/hot/bin/hot a.out
	table 'name|desc' 'arith.cycles_div_busy|busy cycles' 'cycles_div_busy|cycles' >events.tsv
	echo 'int twice(int n) { return 2 * n; }' | cc -x c -c -o twice.o -
	ar rc libc.a twice.o
	boot_image >vmlinuz
	cp vmlinuz "boot/vmlinuz-$(uname -r)"
	capture-report -o report cap
	for name in old new last-week this-week; do cp -r report $name; done
}

setup_file() {
	local page
	set -o pipefail
	cd "$BATS_FILE_TMPDIR" || return
	mkdir examples files stubs
	readme_examples | split_examples examples/README
	for page in "$ROOT"/docs/*.[1-9]; do page_examples "$page" | split_examples "examples/${page##*/}"; done
	# An example that localize misses must fail, not reach another host or become root.
	ln -s "$(type -P false)" stubs/ssh
	ln -s "$(type -P false)" stubs/sudo
	cd files && make_files
}

# A test's own files, which it may add to.
copy_files() {
	cp -r "$BATS_FILE_TMPDIR/files" files
}

# needs SCRIPT: the optional tool that it depends on.
needs() {
	if grep -q '^perf ' "$1"; then
		echo perf
	elif grep -qE '\bcapture-(batch|merge)\b' "$1"; then
		echo parallel
	else
		echo nothing
	fi
}

# run_examples TOOL: those that need it, each in a fresh copy of the files.
run_examples() {
	local script count=0 failed=0
	for script in "$BATS_FILE_TMPDIR"/examples/*.sh; do
		[[ $(needs "$script") == "$1" ]] || continue
		count=$((count + 1))
		cp -r files scratch
		if ! PATH=$BATS_FILE_TMPDIR/stubs:$PATH env -C scratch bash -euo pipefail "$script" \
			</dev/null >/dev/null 2>stderr; then
			echo "${script##*/} failed:" && cat "$script" stderr
			failed=$((failed + 1))
		fi
		rm -rf scratch
	done
	((count > 0 && failed == 0)) || fail "$failed of $count examples failed"
}

@test "an example is found in the README and in every EXAMPLES section" {
	local page
	for page in README $(cd "$ROOT/docs" && grep -l '^\.Sh EXAMPLES' -- *.[1-9]); do
		assert [ -s "$BATS_FILE_TMPDIR/examples/$page-1.sh" ]
	done
}

@test "the examples of filters and reports run" {
	copy_files
	run_examples nothing
}

@test "the examples of batches run" {
	need_commands parallel
	copy_files
	env -C files capture-batch -o reports archives
	env -C files capture-plan --batch reports --work work archives >files/plan.tsv
	run_examples parallel
}

@test "the examples that record run" {
	need_perf
	# perf's cache hard-links the system's libraries, which other tests would see as a change to them.
	printf '[record]\nbuild-id = no-cache\n' >"$HOME/.perfconfig"
	copy_files
	busy_program files/app spin
	run_examples perf
}
