# shellcheck shell=bash
# One row through each row filter, with no shell in between. The goal is under 2 ms.
printf 'name\tsamples\tperiod\n_Z1fv\t1\t1\n' >one-row.tsv
echo 1004 >one-address.txt
printf '%s\n' '0000000000001000 T f' '0000000000002000 T g' >two-symbols.map

echo 'main;f 1' >one-stack.folded
printf '%s\n' 'event -- cycles' 'sample ip=1' | "$SYMPIPE_BUILD/tests/tools/make-capture" >one-sample.data
printf '0000000000001000 <f>:\n    1000:\tret\n' >one-instruction.txt

for command in {sym-idlemark,sym-demangle,ksym-fold,'sym-tally --by name'}' one-row.tsv' \
	'sym-resolve --symbols two-symbols.map one-address.txt' 'ksym-extract two-symbols.map' \
	'sym-flame one-stack.folded' 'sym-diff one-row.tsv one-row.tsv' 'perf-samples one-sample.data' \
	'ins-annotate --arch x86 one-instruction.txt'; do
	hyperfine --shell none --warmup 20 --runs 200 --export-json times.json "$command" >/dev/null 2>&1
	read -ra figures < <(jq -r '.results[0] | [.median * 1000, (.user + .system) * 1000,
		if .median < 0.002 then "met" else "MISSED" end] | @tsv' times.json)
	printf '%-44s %7.1f %7.1f %70s\n' "start-up of ${command%% *}" "${figures[@]}"
done
