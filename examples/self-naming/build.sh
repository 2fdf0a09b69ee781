#!/usr/bin/env bash
# Builds ./self-naming, which holds a table of its own functions.
set -euo pipefail
main=$(dirname "$0")/main.c

# With the table last, its size moves no function. Without PIE, addresses are those of the file.
link() {
	"${CC:-cc}" -O0 -no-pie -o self-naming "$main" symbols.c
}

symbol-table --empty -o symbols.c
link
symbol-table -o symbols.c self-naming
link

# Where read-only data comes before code, as with lld, the second link did move the functions. The
# table has its final size by now, so one more pass settles it.
if ! symbol-table self-naming | cmp -s - symbols.c; then
	symbol-table -o symbols.c self-naming
	link
	symbol-table self-naming | cmp - symbols.c
fi
