# shellcheck shell=bash
# Whole files beside objdump, and a capture's sampled functions beside perf annotate.

whole_file() {
	if [[ -e $2 ]]; then
		compare "ins-annotate, $1" 3 "ins-annotate $2" 'objdump -d' "objdump -d $2"
	else
		skip "ins-annotate, $1" "no $2"
	fi
}

whole_file 'arm64 libc' /usr/aarch64-linux-gnu/lib/libc.so.6
whole_file 'armhf libc' /usr/arm-linux-gnueabihf/lib/libc.so.6
whole_file 's390x libc' /usr/s390x-linux-gnu/lib/libc.so.6
whole_file 'x86-64 libc' /usr/lib/x86_64-linux-gnu/libc.so.6
need_kernel
RUNS=2 whole_file vmlinux vmlinux

mkdir -p libc-objects
ar x --output libc-objects "$(cc -print-file-name=libc.a)"
compare "ins-annotate, the objects of libc.a" 2 'ins-annotate libc-objects/*.o' 'objdump -dr' 'objdump -dr libc-objects/*.o'
compare 'ins-annotate --lines, itself' 2 "ins-annotate --lines $SYMPIPE_BUILD/bin/ins-annotate" \
	'objdump -dl' "objdump -dl $SYMPIPE_BUILD/bin/ins-annotate"

libc=/usr/aarch64-linux-gnu/lib/libc.so.6
compare 'ins-annotate, one function' 2 "ins-annotate --symbol getaddrinfo $libc" \
	'objdump --disassemble' "objdump --disassemble=getaddrinfo $libc"
compare 'ins-annotate, one function of vmlinux' 2 'ins-annotate --symbol vfs_read vmlinux' \
	'objdump --disassemble' 'objdump --disassemble=vfs_read vmlinux'
llvm=$(compgen -G '/usr/lib/*/libLLVM-*.so.1' | head -n 1 || true) name="'llvm::Value::getName() const'"
[[ -z $llvm ]] || compare 'ins-annotate, one demangled name of libLLVM' 2 "ins-annotate --symbol $name $llvm" \
	'objdump -C' "objdump -C --disassemble=$name $llvm"
compare 'ins-annotate --pretty, arm64 libc' 2 "ins-annotate --pretty $libc" 'objdump -d' "objdump -d $libc"
# To keep up with objdump in a pipe, it must read faster than objdump writes.
input libc-objdump.txt objdump -d "$libc"
compare "ins-annotate, objdump's text" 2 'cat libc-objdump.txt | ins-annotate' 'objdump -d' "objdump -d $libc"

# A compiler's run samples many functions of a few files.
record_compiler() {
	perf record -q -e cpu-clock:u -F 2000 --no-buildid-cache -o annotate.data -- cc -O2 -D_GNU_SOURCE \
		-iquote "$BENCH/../../lib" -iquote "$BENCH/../../arch" -S -o /dev/null "$BENCH/../../arch/classify.c"
}

mkdir -p empty-archive
if [[ -e annotate.data ]] || record_compiler; then
	RUNS=2 compare 'ins-annotate, all sampled functions' 50 \
		'perf-samples --tally annotate.data | sym-resolve --archive empty-archive | ins-annotate' \
		'perf annotate --stdio' 'perf annotate -i annotate.data --stdio'
else
	skip 'ins-annotate, all sampled functions' 'perf cannot record here'
fi
