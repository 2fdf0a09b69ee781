#!/bin/sh
# Miller: the busy period and the number of functions for each object, hottest first.
# usage: by-object.sh functions.tsv
# shellcheck disable=SC2016
mlr --tsv filter '$idle == 0' \
	'then' stats1 -a sum,count -f period -g event,object \
	'then' rename period_sum,period,period_count,functions \
	'then' sort -f event -nr period "$@"
