// What every command shares: options, --help, --version, messages and exit status.
#pragma once

#include "table/filter.h"

enum { EXIT_MISUSE = 2 };

// The values of an option that may be repeated.
struct cli_list {
	const char **items;
	size_t count;
};

// One of `flag`, `value` and `list` says where the option goes.
struct cli_option {
	const char *name;
	const char *argument; // as --help shows it; NULL for a flag
	const char *help;
	char letter;
	bool *flag;
	const char **value;
	struct cli_list *list;
};

struct cli_command {
	const char *name;
	const char *usage; // what follows the name
	const char *summary;
	const char *example;
	const struct cli_option *options; // ends in { 0 }
};

// The options of a command that reads one column, which a bare list can supply.
#define CLI_COLUMN_OPTIONS(table_options)                                                         \
	{ "column", "NAME", "read this column", .value = &(table_options).list_column },          \
	{                                                                                         \
		"no-header", NULL, "the input is a bare list", .flag = &(table_options).no_header \
	}

// Returns the operands, then NULL. Exits on misuse, --help and --version.
const char *const *cli_parse(const struct cli_command *command, int argc, char **argv);
// An option's value as a number. Anything else is misuse.
uint64_t cli_decimal(const char *option, const char *value);
uint64_t cli_hex(const char *option, const char *value);

void cli_warn(const char *format, ...) PRINTF_LIKE(1);
_Noreturn void cli_misuse(const char *format, ...) PRINTF_LIKE(1);
// If there is an error, it is misuse: an option's value was wrong or, without one, the environment.
void cli_check_option(const char *option, struct error *err);
// Prints and destroys the error, if there is one, and returns the exit status.
int cli_finish(struct error *err);

// Runs a row filter over the operands.
struct error *cli_filter(const struct table_filter *filter, const char *const *operands,
			 const struct table_options *options);
