# shellcheck shell=bash
# The peer is llvm-addr2line: GNU addr2line takes many times as long on these addresses.

# 100,000 addresses, each near the start of a random function of the kernel.
kernel_addresses() {
	mawk 'tolower($2) == "t" && /^ffffffff/ { starts[count++] = substr($1, 1, 15) } END {
		srand(1)
		for (i = 0; i < 100000; i++) printf "0x%s%x\n", starts[int(rand() * count)], rand() * 16
	}' System.map
}

if need_kernel; then
	input line-addresses.txt kernel_addresses
	input few-line-addresses.txt head -n 100 line-addresses.txt
	compare 'sym-resolve --lines, 100,000 addresses' 2 \
		'sym-resolve --symbols vmlinux --lines line-addresses.txt' \
		llvm-addr2line 'llvm-addr2line -e vmlinux <line-addresses.txt'
	compare 'sym-resolve --inlines, 100,000 addresses' 2 \
		'sym-resolve --symbols vmlinux --lines --inlines line-addresses.txt' \
		'llvm-addr2line -fi' 'llvm-addr2line -fi -e vmlinux <line-addresses.txt'
	compare 'sym-resolve --inlines, 100 addresses' 2 \
		'sym-resolve --symbols vmlinux --lines --inlines few-line-addresses.txt' \
		'llvm-addr2line -fi' 'llvm-addr2line -fi -e vmlinux <few-line-addresses.txt'
else
	skip 'sym-resolve --lines' 'no vmlinux'
fi
