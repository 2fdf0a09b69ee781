#!/bin/sh
# sym-tally: which instructions the busy samples fall on, hottest first.
# usage: instruction-mix.sh instructions.tsv
sym-idlemark --drop "$@" | sym-tally --by kind,mnemonic
