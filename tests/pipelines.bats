#!/usr/bin/env bats
# What holds for every pipeline: it fails as a whole, and never leaves half a result.
# shellcheck disable=SC2086 # a job is a command and its arguments
load common
load capture

REPORT='capture-report -o out/result cap.tar'
PACK='capture-pack -o out/result cap'
DIFF='capture-diff --html out/result cap.tar cap'
TABLE='symbol-table -o out/result cap/root/app'
BATCH='capture-batch --functions-only -o out/result cap.tar'

setup() {
	set -o pipefail
	cd "$BATS_TEST_TMPDIR" || return
	mkdir bin out scratch
	cp -s "$SYMPIPE_BUILD"/bin/* bin
	export HOME=$PWD TMPDIR=$PWD/scratch
	program cap/root/app 0x1111111111111111 "$(code work 64)"
	capture 'mmap start=0x400000 id=1111111111111111 -- /app' 'sample ip=0x401000' >cap/perf.data
	tar -C cap -cf cap.tar .
}

# with_stage NAME SCRIPT COMMAND...: runs the command with NAME replaced. "$real" is the original.
with_stage() {
	printf '#!/bin/bash\nreal=%q\n%s\n' "$(command -v "$1")" "$2" >stage
	chmod +x stage
	mv stage "bin/$1"
	"${@:3}"
	rm "bin/$1"
	[[ ! -e $SYMPIPE_BUILD/bin/$1 ]] || ln -s "$SYMPIPE_BUILD/bin/$1" bin
}

# A batch keeps its log and the reports that were finished.
results() {
	find out -name '.*' -prune -o -name reports -prune -o -type f ! -name jobs.log -print
}

assert_nothing_left() {
	assert_equal "$(results; find out scratch -name '.*')" ''
}

@test "a failure in any stage fails the pipeline, and leaves no result" {
	# shellcheck disable=SC2016
	fails_in() {
		for stage in "${@:2}"; do
			echo "$stage in $1"
			with_stage "$stage" '"$real" "$@"; exit 200' run ! bin/$1
			assert_nothing_left
		done
	}
	fails_in "$REPORT" capture-unpack perf-samples sym-{resolve,demangle,idlemark,tally} ins-annotate report-html
	fails_in 'capture-report cap' capture-unpack perf-samples sym-{resolve,demangle,idlemark,tally}
	fails_in "$PACK" cp perf-samples capture-collect tar zstd
	fails_in "$DIFF" capture-report report-html sym-diff
	fails_in "$TABLE" ksym-extract sym-demangle sym-idlemark ksym-fold
	fails_in "$BATCH" capture-plan parallel capture-merge sym-tally report-html
}

# on_small_disk DIRECTORY BLOCKS COMMAND...: lists what the command leaves there in `left`.
on_small_disk() {
	# shellcheck disable=SC2016
	unshare -Urm bash -c 'mount -t tmpfs -o "nr_blocks=$2" none "$1" || exit 99
		head -c 1 /dev/zero >"$1/other"
		"${@:3}"
		status=$?
		find "$1" -type f ! -name other ! -name jobs.log ! -path "*/reports/*" >left
		exit $status' bash "$@"
}

@test "a full disk fails the pipeline, says so, and leaves no result" {
	on_small_disk out 1 true || skip "no file system can be mounted here"
	for job in "$REPORT" "$PACK" "$DIFF" "$TABLE" "$BATCH"; do
		assert_fails 1 'No space left' on_small_disk out 1 $job
		assert_equal "$(<left)" ''
	done
	for job in "$REPORT" "$PACK" "$DIFF" "$TABLE"; do
		assert_fails 1 'No space left' on_small_disk scratch 1 $job
		assert_nothing_left
	done
	# With blocks of this size the tables fit, and the page does not.
	(($(getconf PAGESIZE) == 4096)) || return 0
	for job in "7 $REPORT" "14 $BATCH"; do
		assert_fails 1 'report-html: stdout: No space left' on_small_disk out $job
		assert_equal "$(<left)" ''
	done
}

@test "on standard output, a full disk is an error and a closed pipe ends the pipeline quietly" {
	into() { env --default-signal=PIPE "${@:2}" >&"$1"; }
	exec 5>/dev/full 6> >(:)
	wait $!
	for job in 'capture-report cap.tar' 'capture-pack -o - cap' 'capture-diff cap cap' 'symbol-table cap/root/app'; do
		assert_fails 1 'No space left' into 5 $job
		run -141 into 6 $job
		assert_output ''
		assert_nothing_left
	done
}

@test "a closed pipe for messages leaves no result" {
	messages_into() { env --default-signal=PIPE "${@:2}" 2>&"$1"; }
	exec 6> >(:)
	wait $!
	rm cap/root/app
	for job in 'capture-report -o out/result cap' 'capture-batch -o out/result absent'; do
		run ! messages_into 6 $job
		assert_nothing_left
	done
}

# interrupt SIGNAL JOB: once its last stage has written a part. The job runs in a script, which
# must end with it.
interrupt() {
	mkfifo held
	exec 5<>held
	env --default-signal=INT,HUP setsid bash -c '"$@"; touch went-on' bash bin/$2 3>&- &
	read -r -t 60 <&5 || fail "the stage did not start"
	kill "-$1" -- -$!
	wait $! || true
	while pgrep -g $! -r R,S,D >/dev/null; do sleep 0.01; done
	rm held
	[[ ! -e went-on ]] || fail "the script went on"
}

@test "Ctrl-C, a hang-up and kill leave nothing, and kill -9 nothing under a final name" {
	need_commands pgrep
	# shellcheck disable=SC2016
	local stall='"$real" "$@" | head -c 100; echo >"$HOME/held"; exec sleep 60'
	capture-report -o report cap
	for signal in INT HUP TERM KILL; do
		for job in "report-html $REPORT" "zstd $PACK" "report-html ${DIFF%% cap*} report report" "cat $TABLE" "report-html $BATCH"; do
			echo "$signal to ${job#* }"
			with_stage "${job%% *}" "$stall" interrupt $signal "${job#* }"
			assert_equal "$(results)" ''
			[[ $signal == KILL ]] || assert_nothing_left
			rm -rf out/result
		done
	done
}

@test "an output that is a link stays one, and standard output's name is no file to replace" {
	ln -s /proc/self/fd/1 stdout
	for job in "$PACK" "$TABLE"; do
		echo old >target
		ln -sf ../target out/result
		$job
		[[ -L out/result && $(wc -c <target) -gt 100 ]]
		echo first >log
		${job/out\/result/stdout} >>log
		[[ -L stdout && $(head -n 1 log) == first && $(wc -c <log) -gt 100 ]]
	done
}

@test "the user's settings for tar, parallel, getopt and bash change no result" {
	mkdir -p .parallel elsewhere/scratch
	all_results() {
		capture-pack cap -o pack
		capture-report pack --functions-only -o "$1"
		capture-batch pack -o "$1/here"
		capture-batch cap -S : -o "$1/staged"
		TAR_OPTIONS='' tar -tf pack >"$1/members"
	}
	all_results plain
	echo --dry-run >.parallel/config
	PARALLEL=--no-such-option PARALLEL_ENV='exit 1' TAR_OPTIONS=--exclude=app TAPE=$PWD/tape TMOUT=0.001 \
		GETOPT_COMPATIBLE=1 POSIXLY_CORRECT=1 CDPATH=$PWD/elsewhere TMPDIR=scratch all_results odd
	grep -x ./root/app plain/members
	diff -r -x jobs.log -x index.html -x stamp plain odd
}
