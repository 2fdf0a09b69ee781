# shellcheck shell=bash
# ELF files beside eu-nm, and boot images beside unpacking them alone: 0.67x is 1.5 times as long.

# payload IMAGE MAGIC COMMAND...: the first stream with that magic number that the command unpacks.
payload() {
	local offset
	while IFS=: read -r offset _; do
		{ tail -c +$((offset + 1)) "$1" | "${@:3}" || true; } 2>/dev/null | head -c 2000000 >probe || true
		[[ $(stat -c %s probe) != 2000000 ]] || { tail -c +$((offset + 1)) "$1" && return; }
	done < <(grep -obUaP "$2" "$1" | tr -d '\0')
	return 1
}

if need_kernel; then
	compare 'ksym-extract vmlinux' 3 'ksym-extract vmlinux' 'eu-nm -B -n' 'eu-nm -B -n vmlinux'
	compare 'ksym-extract vmlinux' 3 'ksym-extract vmlinux' 'nm -n' 'nm -n vmlinux'
	input System.shuffled shuf --random-source=vmlinux System.map
	compare 'ksym-extract shuffled System.map' 2 'ksym-extract System.shuffled' sort 'sort System.shuffled'
	compare 'ksym-extract shuffled System.map, pipe' 2 'cat System.shuffled | ksym-extract' \
		sort 'cat System.shuffled | sort'
	input vmlinux.tsv ksym-extract --no-sort vmlinux
	compare "ksym-extract a kernel's rows" 2 'ksym-extract vmlinux.tsv' sort 'sort vmlinux.tsv'
else
	skip 'ksym-extract vmlinux' 'no kernel package'
fi

node=$(realpath "$(command -v node)")
compare 'ksym-extract -D node' 3 "ksym-extract -D $node" 'eu-nm -B -n -D' "eu-nm -B -n -D $node"
archive=$(cc -print-file-name=libstdc++.a)
compare 'ksym-extract libstdc++.a' 2 "ksym-extract $archive" 'eu-nm -B -n' "eu-nm -B -n $archive 2>&1 || true"
[[ -d libc-members ]] || { mkdir libc-members && ar --output libc-members x "$(cc -print-file-name=libc.a)"; }
compare 'ksym-extract, 2,000 object files' 2 'ksym-extract libc-members/*.o' \
	'eu-nm -B -n' 'eu-nm -B -n libc-members/*.o 2>&1 || true'
library=$(cc -print-file-name=libc.so.6)
compare 'ksym-extract -D libc.so.6' 2 "ksym-extract -D $library" 'eu-nm -B -n -D' "eu-nm -B -n -D $library"

if [[ -d $SHARED ]]; then
	images=$SHARED/captures
	input amd64.zst payload "$images/amd64/kernel" '\x28\xb5\x2f\xfd' zstd -dc
	input armhf.xz payload "$images/armhf/kernel" '\xfd7zXZ' xz -dc
	# The size that follows the stream makes both peers fail once they have done the work.
	compare 'ksym-extract bzImage (zstd)' 0.67 "ksym-extract $images/amd64/kernel" 'zstd -d' 'zstd -dc amd64.zst || true'
	compare 'ksym-extract zImage (xz)' 0.67 "ksym-extract $images/armhf/kernel" 'xz -d' 'xz -dc armhf.xz || true'
	compare 'ksym-extract Image.zst' 0.67 "ksym-extract $images/arm64/kernel.zst" 'zstd -d' "zstd -dc $images/arm64/kernel.zst"
	input Image.gz gzip < <(zstd -dc "$images/arm64/kernel.zst")
	compare 'ksym-extract Image.gz' 0.67 'ksym-extract Image.gz' 'gzip -d' 'gzip -dc Image.gz'
else
	skip 'ksym-extract boot images' 'the shared test data is absent'
fi
