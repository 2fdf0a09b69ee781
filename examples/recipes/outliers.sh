#!/bin/sh
# sqlite3: in a batch, where a function takes over twice its mean share, and at least 5%.
# usage: outliers.sh <reports/functions.tsv
sqlite3 -tabs -header :memory: \
	'CREATE TABLE functions (capture, event, samples INTEGER, period INTEGER, percent REAL,
		object, start TEXT, name, demangled, idle INTEGER, status)' \
	'.import --skip 1 /dev/stdin functions' \
	"WITH shares AS (SELECT capture, event, demangled, sum(percent) AS share FROM functions
		WHERE NOT idle AND demangled != '' GROUP BY 1, 2, 3),
	captures AS (SELECT event, count(DISTINCT capture) AS number FROM functions GROUP BY 1),
	means AS (SELECT event, demangled, sum(share) / number AS mean
		FROM shares JOIN captures USING (event) GROUP BY 1, 2)
	SELECT capture, event, demangled, round(share, 2) AS percent, round(mean, 2) AS mean
	FROM shares JOIN means USING (event, demangled)
	WHERE share > 2 * means.mean AND share >= 5 ORDER BY share DESC"
