#include <math.h>

#include "base/output.h"
#include "common/cli.h"
#include "diff/changes.h"

enum { EXIT_OVER_THRESHOLD = 3 };

static const char *threshold;
static bool absolute, by_object;

static const struct cli_option options[] = {
	{ "threshold", "POINTS", "exit 3 if a busy function grew by more", .value = &threshold },
	{ "absolute", NULL, "compare periods, not shares", .flag = &absolute },
	{ "by-object", NULL, "match the object's file name too", .flag = &by_object },
	{ 0 },
};

static const struct cli_command command = {
	.name = "sym-diff",
	.usage = "[OPTION...] BEFORE AFTER",
	.summary = "Compare two tables of functions by name: hotter, colder, new and gone.",
	.example = "sym-diff --threshold 2.5 old/functions.tsv new/functions.tsv",
	.options = options,
};

static double parse_points(const char *text)
{
	char *end;
	const double points = strtod(text, &end);
	if (end == text || (*end && strcmp(end, "%") != 0) || !isfinite(points) || points < 0)
		cli_misuse("--threshold: '%s' is not a number of percentage points, such as 2.5",
			   text);
	return points;
}

static struct error *run(const char *const *operands, double points, bool *exceeded)
{
	CLEANUP(comparison_deinit) struct comparison comparison = { 0 };
	CLEANUP(changes_deinit) struct changes changes = { 0 };
	CLEANUP(buffer_deinit) struct buffer out = { 0 };
	TRY(comparison_init(&comparison, operands, by_object, cli_warn));
	TRY(changes_init(&changes, &comparison, absolute));
	changes_put_table(&changes, &out);
	TRY(output_flush(&out));
	*exceeded = changes_exceed(&changes, points, cli_warn);
	return NULL;
}

int main(int argc, char **argv)
{
	const char *const *operands = cli_parse(&command, argc, argv);
	const double points = threshold ? parse_points(threshold) : INFINITY;
	if (!operands[0] || !operands[1] || operands[2])
		cli_misuse("give two tables");
	bool exceeded = false;
	const int status = cli_finish(run(operands, points, &exceeded));
	return exceeded ? EXIT_OVER_THRESHOLD : status;
}
