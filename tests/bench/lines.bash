# shellcheck shell=bash
# Each row has the fastest of the three addr2lines for its job.

# random_addresses COUNT < MAP: each is near the start of a random function.
random_addresses() {
	mawk -v wanted="$1" 'tolower($2) == "t" { starts[count++] = substr($1, 1, length($1) - 1) } END {
		srand(1)
		for (i = 0; i < wanted; i++) printf "0x%s%x\n", starts[int(rand() * count)], rand() * 16
	}'
}

if need_kernel; then
	input line-addresses.txt random_addresses 100000 < <(grep ^ffffffff System.map)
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
	[[ -s vmlinux.names ]] || objcopy --strip-debug vmlinux vmlinux.names
	compare 'sym-resolve, names of 100,000 addresses' 2 'sym-resolve --symbols vmlinux.names line-addresses.txt' \
		'llvm-addr2line -f' 'llvm-addr2line -f -e vmlinux.names <line-addresses.txt'
	input one-line-address.txt head -n 1 line-addresses.txt
	compare 'sym-resolve --lines, one address' 2 'sym-resolve --symbols vmlinux --lines one-line-address.txt' \
		'eu-addr2line -f' 'eu-addr2line -f -e vmlinux <one-line-address.txt'
else
	skip 'sym-resolve --lines' 'no vmlinux'
fi

id=$(readelf -n "$(cc -print-file-name=libc.so.6)" | mawk '/Build ID/ { print $3 }')
debug=/usr/lib/debug/.build-id/${id:0:2}/${id:2}.debug
if [[ -e $debug ]]; then
	input "libc-$id.txt" random_addresses 20 < <(nm "$debug")
	compare 'sym-resolve --lines, 20 in compressed libc' 2 "sym-resolve --symbols $debug --lines libc-$id.txt" \
		'eu-addr2line -f' "eu-addr2line -f -e $debug <libc-$id.txt"
else
	skip 'sym-resolve --lines, compressed' 'libc6-dbg is not installed'
fi
