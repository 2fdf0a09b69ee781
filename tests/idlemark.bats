#!/usr/bin/env bats
load common

# marks OPTION... < TABLE: the idle column, as one word.
marks() {
	sym-idlemark "$@" | columns idle | tr -d '\n'
}

@test "perf's idle names are idle, and so is the halt of an x86 guest" {
	printf '%s\n' cpu_idle intel_idle default_idle native_safe_halt enter_idle exit_idle mwait_idle \
		mwait_idle_with_hints poll_idle ppc64_runlatch_off pseries_dedicated_idle_sleep acpi_idle_do_entry \
		acpi_processor_ffh_cstate_enter arch_cpu_idle cpu_startup_entry intel_idle_ibrs psw_idle psw_idle_exit \
		pv_native_safe_halt >names
	assert_equal "$(sym-idlemark --drop names)" "$(table 'name|idle')"
}

@test "names that merely resemble them are not" {
	assert_equal "$(printf '%s\n' idle_cpu do_idle_x xdo_idle do_idl DO_IDLE 'do' . ..do_idle | marks)" 00000000
}

@test "names match through compiler suffixes, a leading dot and padding" {
	assert_equal "$(printf '%s\n' mwait_idle_with_hints.constprop.0 do_idle.cold poll_idle.llvm.123 \
		.ppc64_runlatch_off .do_idle.isra.0 'do_idle ' ' do_idle' | marks)" 1111111
}

@test "a user program's own poll_idle is not idle" {
	assert_equal "$(table 'name|mode' poll_idle\|{user,guest-user,hypervisor,kernel,guest-kernel,} | marks)" 000111
	echo 'void poll_idle(void) {} int main(void) { return 0; }' | gcc -x c - -o program
	assert_equal "$(ksym-extract program | sym-idlemark | columns name,idle | grep poll_idle)" 'poll_idle|0'
}

@test "anything in the kernel's .cpuidle.text is idle" {
	assert_equal "$(table 'name|section|mode' 'new|.cpuidle.text|kernel' '|.cpuidle.text|' 'new|.text|kernel' \
		'new|.cpuidle.text|user' | marks)" 1100
}

@test "an architecture's names apply to its rows, and to rows that name none" {
	table 'name|arch' intel_idle\|{x86_64,aarch64,} 'do_idle|aarch64' >rows
	assert_equal "$(marks <rows)" 1011
	assert_equal "$(marks --arch s390x <rows)" 1001
	assert_fails 2 vax sym-idlemark --arch vax
}

@test "a wait that busy tasks share is idle only in the idle task" {
	stub=plpar_hcall_norets_notrace
	assert_equal "$(table 'name|pid|comm' "$stub|0|swapper" "$stub|7|swapper" "$stub||swapper/3" "$stub||swapperd" "$stub||" | marks)" 10101
	assert_equal "$(table 'name|tid' "$stub|0" "$stub|9" | marks)" 10
}

TREE=('frame|parent|name|samples|period' '1||do_idle|0|0' '2|1|default_idle|5|50' '3|2|irq_exit|0|0' '4|3|net_rx_action|2|20')

@test "interrupt work on top of the idle task is not idle" {
	assert_equal "$(table "${TREE[@]}" | marks)" 1100
}

@test "--drop and --only leave rows out" {
	assert_lines "$(table main do_idle | sym-idlemark --drop | columns name)" main
	assert_lines "$(table main do_idle | sym-idlemark --only | columns name)" do_idle
	assert_fails 2 'would leave nothing' sym-idlemark --drop --only
}

@test "in a call tree they zero the counts and keep the nodes" {
	assert_lines "$(table "${TREE[@]}" | sym-idlemark --drop | columns frame,samples,period)" '1|0|0' '2|0|0' '3|0|0' '4|2|20'
	assert_lines "$(table "${TREE[@]}" | sym-idlemark --only | columns frame,samples,period)" '1|0|0' '2|5|50' '3|0|0' '4|0|0'
}

@test "--list prints the names, and reads back as the same list" {
	sym-idlemark --list >list
	grep -qx $'do_idle\t\t0' list
	grep -qx $'plpar_hcall_norets_notrace\tpowerpc\t1' list
	sym-idlemark --list --replace list | cmp - list
	run sym-idlemark --list --arch s390x
	assert_output --partial psw_idle
	refute_output --partial intel_idle
}

@test "a file adds names, or replaces them" {
	printf '\xef\xbb\xbf# our board, rev 2\r\nboard_nap\r\n\r\n wfi \r\n' >ours
	echo rest.isra.0 >others
	printf '%s\n' board_nap wfi.part.1 rest do_idle main >names
	assert_equal "$(marks --add ours --add others <names)" 11110
	assert_equal "$(marks --replace ours <names)" 11000
	assert_equal "$(marks --replace /dev/null <names)" 00000
}

@test "a list that is not one is refused" {
	assert_fails 1 "stdin:2: 'b, c' is not one name" sym-idlemark --list --add - < <(table a 'b, c')
	assert_fails 1 'stdin:2: ' sym-idlemark --list --add - < <(table 'name|arch' 'a|vax')
	assert_fails 1 'missing: No such file' sym-idlemark --list --add missing
}

@test "in every guest, 97% of the idle task's samples are idle, and no other task's" {
	need_shared
	for arch in amd64 arm64 armhf ppc64el s390x; do
		archive=$(guest $arch)
		perf-samples "$archive/perf.data" | sym-resolve --archive "$archive" | sym-idlemark | columns pid,idle >marked
		read -r all tagged others < <(mawk -F '|' '$1 == 0 { all++; tagged += $2 } $1 != 0 { others += $2 }
			END { print all + 0, tagged + 0, others + 0 }' marked)
		echo "$arch: $tagged of $all, and $others others"
		((all > 1000 && tagged * 100 >= all * 97 && others == 0))
	done
}
