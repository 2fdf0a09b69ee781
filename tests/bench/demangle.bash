# shellcheck shell=bash
# Every C++ name of libLLVM and node once, and then a million rows that repeat as samples do.

cpp_names() {
	local file
	for file in /usr/lib/*/libLLVM-*.so.1 /usr/lib/*/libnode.so.* "$(command -v node)"; do
		[[ ! -e $file ]] || nm -j "$file" 2>/dev/null
		[[ ! -e $file ]] || nm -jD --without-symbol-versions "$file"
	done | mawk '/^_Z/ && !seen[$0]++'
}

# 5,000 functions, of which a few are hot.
sampled_names() {
	mawk '{ names[NR] = $0 } END {
		srand(1)
		for (i = 0; i < 1000000; i++) print names[1 + int(rand() ^ 4 * 5000) * int(NR / 5000)]
	}' cpp-names.txt
}

input cpp-names.txt cpp_names
input cpp-samples.txt sampled_names
input cpp-assembly.txt objdump -d "$(g++ -print-file-name=libstdc++.so)"

compare "sym-demangle, $(wc -l <cpp-names.txt) distinct names" 3.5 \
	'sym-demangle cpp-names.txt' c++filt 'c++filt <cpp-names.txt'
compare 'sym-demangle, the same from a pipe' 3.5 \
	'cat cpp-names.txt | sym-demangle' c++filt 'cat cpp-names.txt | c++filt'
compare 'sym-demangle --no-params, distinct names' 3.5 \
	'sym-demangle --no-params cpp-names.txt' 'c++filt -p' 'c++filt -p <cpp-names.txt'
compare 'sym-demangle, 1,000,000 repeating names' 10 \
	'sym-demangle cpp-samples.txt' c++filt 'c++filt <cpp-samples.txt'
compare "sym-demangle --text, libstdc++'s assembly" 3.5 \
	'sym-demangle --text cpp-assembly.txt' c++filt 'c++filt <cpp-assembly.txt'
