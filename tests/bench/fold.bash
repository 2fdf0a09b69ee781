# shellcheck shell=bash
# Tail merging beside elfutils, and token tables beside the kernel's own generator.

# Every name in the large libraries at hand, duplicates included.
library_names() {
	local file
	for file in /usr/lib/*/lib{LLVM-,clang-cpp,node,rustc_driver-}*.so* /usr/lib/llvm-*/lib/*.a "$(command -v node)"; do
		[[ -L $file || ! -e $file ]] || { nm -j "$file" && nm -jD "$file"; } 2>/dev/null || true
	done | mawk 'NF == 1 && !/:$/ && count++ < 415000'
}

shared_endings() {
	seq 1000000 | shuf --random-source=System.map | sed "s/\$/$(printf '_%063d' 0)/"
}

# The kernel's scripts/kallsyms, built from Debian's source package.
need_kallsyms_peer() {
	[[ ! -e kernel-kallsyms ]] || return 0
	apt-get download linux-source-6.12 >&2 || return
	dpkg-deb --fsys-tarfile linux-source-6.12_*.deb | tar -xO --wildcards '*/linux-source-6.12.tar.xz' |
		tar -xJ --wildcards 'linux-source-6.12/scripts/kallsyms.c' 'linux-source-6.12/scripts/include'
	cc -O2 -I linux-source-6.12/scripts/include linux-source-6.12/scripts/kallsyms.c -o kernel-kallsyms
	rm -r linux-source-6.12 linux-source-6.12_*.deb
}

# name_bytes OBJECT: the size of the tables that hold names, which end where the addresses start.
name_bytes() {
	nm -td "$1" | mawk '{ at[$3] = $1 } END { print at["kallsyms_offsets"] - at["kallsyms_names"] }'
}

compare_tails() {
	compare "ksym-fold, $(wc -l <"$2") $1" "${3:-3.5}" "ksym-fold --blob ours.bin $2" \
		dwelf_strtab "./dwelf_fold peer.bin $2"
}

cc -O2 -D_GNU_SOURCE -iquote "$BENCH/../../lib" "$BENCH/dwelf_fold.c" "$SYMPIPE_BUILD/libcore.a" -ldw -o dwelf_fold
input library-names.txt library_names
compare_tails 'library names' library-names.txt
compare 'ksym-fold, the same from a pipe' 3.5 'cat library-names.txt | ksym-fold --blob ours.bin' \
	dwelf_strtab 'cat library-names.txt | ./dwelf_fold peer.bin -'

need_kernel || { skip 'ksym-fold, kernel names' 'no kernel package' && return; }
input kernel-names.txt cut -d ' ' -f 3 System.map
compare_tails 'kernel names' kernel-names.txt
input shared-endings.txt shared_endings
compare_tails 'with one long ending' shared-endings.txt 2

need_kallsyms_peer || { skip 'ksym-fold --emit kallsyms' 'no kernel source package' && return; }
# The kernel's generator leaves out absolute symbols.
input relative.map grep -v ' [Aa] ' System.map
ours='ksym-extract relative.map | ksym-fold --emit kallsyms --encoding absolute-percpu'
peer='./kernel-kallsyms --all-symbols --absolute-percpu relative.map'
compare 'ksym-extract | ksym-fold --emit kallsyms' 3 "$ours" scripts/kallsyms "$peer"
bash -c "$ours" | as -o ours.o
$peer | sed 1d | cc -c -DBITS_PER_LONG=64 -x assembler-with-cpp - -o peer.o
printf '%-44s %d bytes, against %d\n' 'ksym-fold --emit kallsyms, name tables' "$(name_bytes ours.o)" "$(name_bytes peer.o)"
