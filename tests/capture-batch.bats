#!/usr/bin/env bats
# Most tests put a stand-in for capture-report beside capture-batch, to see which jobs run and to
# hold one up. Its "archive" is a word: a function's name, `bad`, or `slow`.
load common

setup() {
	set -o pipefail
	cd "$BATS_TEST_TMPDIR" || return
	export HOME=$BATS_TEST_TMPDIR CALLS=$BATS_TEST_TMPDIR/calls
	mkdir tools in
	cp "$SYMPIPE_BUILD/bin/capture-batch" tools
	cat >tools/capture-report <<'SCRIPT'
#!/bin/bash
while [[ $1 != -o ]]; do shift; done
report=$2 archive=${!#}
[[ ! -d $archive ]] || archive+=/perf.data
[[ ! -f $archive || $(wc -c <"$archive") -lt 10240 ]] || exec "$0" -o "$report" <(tar -xOf "$archive" ./perf.data)
read -r word samples status event note <"$archive"
echo "$word" >>"$CALLS"
mkdir "$report"
[[ $word != bad ]] || { echo "perf-samples: cut short" >&2 && exit 1; }
while [[ $word == slow && ! -e $CALLS.go ]]; do sleep 0.05; done
name=$word
[[ $status != no-* ]] || name=
printf '%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\n' event samples period percent object start name demangled idle status \
	"${event:-e}" "${samples:-100}" "${samples:-100}" 100.00 "${OBJECT:-/app}${OBJECT:+$$.map}" 0x1 "$name" "$name" 0 "${status:-ok}" >"$report/functions.tsv"
echo "app;${word/cut/[cut];f} ${samples:-100}" >"$report/stacks.folded"
echo "$note" >"$report/notes.txt"
SCRIPT
	chmod +x tools/capture-report
}

teardown() {
	touch "$CALLS.go"
	[[ -z ${server:-} ]] || kill "$server"
}

batch() {
	: >"$CALLS"
	"$BATS_TEST_TMPDIR/tools/capture-batch" "$@"
}

archives() {
	local word
	for word; do echo "$word" >"in/$word"; done
}

# await COMMAND...: until it succeeds, for at most 30 seconds.
await() {
	for _ in {1..600}; do
		! "$@" || return 0
		sleep 0.05
	done
	fail "gave up waiting for: $*"
}

@test "a bad archive is named, and the rest are merged" {
	archives a bad
	echo 'a 300' >in/b
	mkfifo in/fifo
	assert_fails 1 'in/bad: failed: perf-samples: cut short' batch -o out in absent
	assert_lines "$(columns capture,samples,name <out/functions.tsv)" 'in/a|100|a' 'in/b|300|a'
	assert_lines "$(columns samples,percent,demangled <out/overall.tsv)" '400|100.00|a'
	assert_lines "$(<out/stacks.folded)" 'app;a 400'
	assert_lines "$(columns capture,trust,reason <out/captures.tsv)" 'in/a|ok|' 'in/b|ok|' \
		'in/bad|failed|perf-samples: cut short' 'in/fifo|failed|not a regular file or a directory' \
		'absent|failed|cannot read: No such file or directory'
	assert_equal "$(cut -f 7 out/jobs.log | sort | xargs)" '0 0 1 Exitval'
	assert_lines "$(ls -A out)" captures.tsv functions.tsv index.html jobs.log overall.tsv reports stacks.folded
}

@test "doubtful captures get a reason, and events stay apart" {
	echo 'a 99' >in/1
	echo 'b 100 no-object' >in/2
	echo 'c 100 unverified' >in/3
	echo 'd 100 ok other perf-samples: 7 records were lost while recording' >in/4
	echo 'e 100 no-symbol other' >in/5
	run batch -o out in
	assert_success
	assert_output ''
	assert_lines "$(columns trust,reason <out/captures.tsv)" 'doubtful|only 99 samples' \
		'doubtful|100% of the busy samples are in objects that are missing, changed or hidden' \
		'doubtful|100% of the samples are named from files that could not be verified' \
		'doubtful|perf-samples: 7 records were lost while recording' 'doubtful|100% of the busy samples have no name'
	assert_lines "$(<out/stacks.folded)" 'app;a 99' 'app;b 100' 'app;c 100'
}

@test "JIT code is summed over processes and not doubted; cut stacks are" {
	echo 'f 100 unverified' | tee in/1 >in/2
	echo cut >in/3
	OBJECT=/tmp/perf- batch -o out in
	assert_lines "$(columns samples,object,demangled <out/overall.tsv)" '200|[jit]|f' '100|[jit]|cut'
	assert_lines "$(columns trust,reason <out/captures.tsv)" 'ok|' 'ok|' 'doubtful|100% of the stacks are cut'
}

@test "another run redoes only what is new or changed" {
	archives a b c
	mkdir in/d
	echo d >in/d/perf.data
	batch -o out in/{a,b,d}
	cp -p in/b old
	echo B >in/b
	touch -r old in/b
	echo D >in/d/perf.data
	printf 'in/c\r\n\n./in/a\nin/b\nin/d/\nin/a' | batch -o out
	assert_equal "$(sort "$CALLS" | xargs)" 'B D c'
	assert_lines "$(columns capture,name <out/functions.tsv)" 'in/c|c' './in/a|a' 'in/b|B' 'in/d/|D'
	batch -o out in/a
	assert_equal "$(<"$CALLS")" ''
	echo bad >in/a
	assert_fails 1 'in/a: failed' batch -o out in/a
	assert_equal "$(columns name <out/functions.tsv)" ''
}

@test "a capture and what perf archive wrote beside it are one archive" {
	archives a a.tar.bz2 b.tar.bz2
	run -0 batch -o out in
	assert_output ''
	assert_lines "$(columns capture <out/captures.tsv)" in/a in/b.tar.bz2
	echo more >>in/a.tar.bz2
	batch -o out in
	assert_equal "$(<"$CALLS")" a
}

@test "killed and run again, it gives the same result" {
	archives a slow z
	for signal in KILL TERM INT; do
		rm -f "$CALLS.go" "$CALLS"
		env --default-signal=INT setsid tools/capture-batch -j 1 -o "$signal" in 3>&- &
		await grep -qs slow "$CALLS"
		await compgen -G "$signal/reports/a_*"
		if [[ $signal == INT ]]; then kill -INT -- -$!; else kill "-$signal" $!; fi
		wait $! || true
		[[ ! -e $signal/functions.tsv ]]
		[[ $signal == KILL ]] || assert_lines "$(ls -A "$signal")" jobs.log reports
		touch "$CALLS.go"
		batch -o "$signal" in
		run -1 grep -x a "$CALLS"
	done
	batch -o whole in
	for signal in KILL TERM INT; do diff -r -x jobs.log -x index.html whole $signal; done
}

@test "a job past its time limit fails alone" {
	archives a slow
	assert_fails 1 'in/slow: failed: did not finish' batch --timeout 2 -o out in
	assert_lines "$(columns name <out/functions.tsv)" a
}

@test "any file name is safe" {
	# shellcheck disable=SC2016
	local names=('-x' '$(touch pwned)' '{} {= `touch pwned` =}' $'new\nline\n' $'t\tb\xaf<' ':::' "q'\"" "$(printf 'n%.0s' {1..255})")
	for name in "${names[@]}"; do echo f >"./$name"; done
	printf '%s\0' "${names[@]}" | batch -0 -o $'-o \'{}\n'
	assert_lines "$(columns capture <$'./-o \'{}\n/functions.tsv')" "${names[@]:0:3}" 'new\nline\n' 't\tb\xaf<' "${names[@]:5}"
	batch -o plain -- "${names[@]}"
	cmp plain/functions.tsv $'./-o \'{}\n/functions.tsv'
	[[ -z $(find . -name pwned) ]]
}

@test "a batch among its archives is not one of them" {
	archives a
	batch -o in/out in
	assert_lines "$(columns capture <in/out/captures.tsv)" in/a
	assert_fails 1 'another directory' batch -o in in
	assert_fails 1 'found no archives' batch -o out </dev/null
}

@test "moreutils' parallel is refused" {
	printf '#!/bin/sh\necho "parallel: invalid option -- -" >&2; exit 1\n' >tools/parallel
	chmod +x tools/parallel
	archives a
	assert_fails 1 'not GNU parallel' batch -o out in
	[[ ! -e out/functions.tsv ]]
}

@test "a terminal shows progress, and no request to cite" {
	need_commands script
	archives a b
	run -0 script -qec 'tools/capture-batch -o out in' /dev/null </dev/null
	assert_output --partial '100%'
	refute_output --partial 'cite'
}

# start_server DIRECTORY: an sshd on loopback that finds its commands there. `ssh -F ssh_config worker`.
start_server() {
	need_commands ssh ssh-keygen rsync
	need_file /usr/sbin/sshd
	# As root, sshd wants the empty directory that its service would make.
	((EUID != 0)) || mkdir -p /run/sshd
	ssh-keygen -q -t ed25519 -N '' -f host_key
	ssh-keygen -q -t ed25519 -N '' -f user_key
	mkdir remote
	cat >sshd_config <<CONFIG
ListenAddress 127.0.0.1
HostKey $PWD/host_key
AuthorizedKeysFile $PWD/user_key.pub
PasswordAuthentication no
StrictModes no
PidFile none
ForceCommand cd $PWD/remote && HOME=$PWD/remote CALLS=$CALLS PATH=$1:/usr/bin:/bin exec sh -c "\$SSH_ORIGINAL_COMMAND"
CONFIG
	local port
	for port in $(shuf -i 20000-32000 -n 5); do
		/usr/sbin/sshd -D -e -f "$PWD/sshd_config" -p "$port" 2>"sshd.$port" 3>&- &
		server=$!
		await grep -qsE 'Server listening|Cannot bind' "sshd.$port"
		! grep -q 'Server listening' "sshd.$port" || break
		server=
	done
	[[ $server ]]
	echo "worker $(<host_key.pub)" >known_hosts
	printf '%s\n' 'HostName 127.0.0.1' "Port $port" "IdentityFile $PWD/user_key" 'IdentityAgent none' 'IdentitiesOnly yes' 'HostKeyAlias worker' \
		"UserKnownHostsFile $PWD/known_hosts" 'BatchMode yes' 'KexAlgorithms curve25519-sha256' >ssh_config
}

@test "--sshlogin: jobs run elsewhere, come back, and leave nothing" {
	start_server "$PWD/tools"
	archives bad
	echo a >$'in/odd \'name\n'
	mkdir in/d
	echo d >in/d/perf.data
	assert_fails 1 'in/bad: failed: perf-samples: cut short' batch -o far -S "2/ssh -F $PWD/ssh_config worker" "$PWD/in"
	assert_equal "$(cut -f 2 far/jobs.log | grep -c worker)" 3
	assert_equal "$(find remote -type f)" ''
	run -1 batch -o near "$PWD/in"
	diff -r -x jobs.log -x index.html near far
	run -1 batch -o mixed -S : "$PWD/in"
	diff -r -x jobs.log -x index.html near mixed
}

@test "--sshlogin: real archives give the same tables as here" {
	need_shared
	start_server "$SYMPIPE_BUILD/bin"
	cp "$SHARED/captures/armhf/archive.tar.zst" in
	cp "$(guest arm64)/perf.data" in/arm64.data
	cp "$SHARED/captures/arm64/perf.data.tar.bz2" in/arm64.data.tar.bz2
	capture-batch -o far -S "2/ssh -F $PWD/ssh_config worker" in
	capture-batch -o near in
	assert_lines "$(columns trust <far/captures.tsv)" ok ok
	for file in functions.tsv captures.tsv stacks.folded; do cmp {far,near}/$file; done
}
