#include "common/cli.h"

#include <getopt.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"

enum { OPTIONS_MAX = 32, FIRST_LONG_ONLY = 256, HELP_COLUMN = 26 };

static const char *command_name;

// Messages quote names and paths from the input, which must not drive the terminal.
__attribute__((format(printf, 1, 0))) static void print_message(const char *format,
								va_list arguments)
{
	char message[4096];
	vsnprintf(message, sizeof(message), format, arguments);
	for (char *byte = message; *byte; byte++)
		if ((uint8_t)*byte < ' ' || *byte == 0x7f)
			*byte = *byte == '\t' ? ' ' : '?';
	fprintf(stderr, "%s: %s\n", command_name, message);
}

void cli_warn(const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	print_message(format, arguments);
	va_end(arguments);
}

static _Noreturn void exit_for_misuse(void)
{
	fprintf(stderr, "Try '%s --help'.\n", command_name);
	exit(EXIT_MISUSE);
}

void cli_misuse(const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	print_message(format, arguments);
	va_end(arguments);
	exit_for_misuse();
}

void cli_check_option(const char *option, struct error *err)
{
	if (!err)
		return;
	if (option)
		err = error_wrap(err, "--%s", option);
	cli_warn("%s", error_message(err));
	error_destroy(err);
	exit_for_misuse();
}

int cli_finish(struct error *err)
{
	if (!err && (fflush(stdout) != 0 || ferror(stdout)))
		err = error_errno("stdout");
	if (!err)
		return EXIT_SUCCESS;
	cli_warn("%s", error_message(err));
	error_destroy(err);
	return EXIT_FAILURE;
}

static void print_option(const struct cli_option *option)
{
	int width = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
	width += printf("--%s", option->name);
	if (option->argument)
		width += printf(" %s", option->argument);
	printf("%*s  %s\n", MAX(HELP_COLUMN - width, 0), "", option->help);
}

static void print_help(const struct cli_command *command, const struct cli_option *options)
{
	printf("usage: %s %s\n%s\n\n", command->name, command->usage, command->summary);
	for (; options->name; options++)
		print_option(options);
	printf("\nExample:\n  %s\n\nSee also: man %s\n", command->example, command->name);
}

static void store_option(const struct cli_option *option, int argc)
{
	// Kept reachable for as long as the process lives, like argv.
	static const char **list_storage[OPTIONS_MAX];
	static size_t list_count;

	if (option->flag)
		*option->flag = true;
	if (option->value)
		*option->value = optarg;
	if (!option->list)
		return;
	if (!option->list->items) {
		if (ALLOCATE(list_storage[list_count], argc))
			exit(cli_finish(error_no_memory()));
		option->list->items = list_storage[list_count++];
	}
	option->list->items[option->list->count++] = optarg;
}

static void parse_options(const struct cli_option *options, int argc, char **argv)
{
	struct option long_options[OPTIONS_MAX] = { 0 };
	char letters[2 * OPTIONS_MAX] = "";
	for (size_t i = 0, used = 0; options[i].name; i++) {
		const struct cli_option *option = &options[i];
		long_options[i] = (struct option){ option->name, option->argument != NULL, NULL,
						   option->letter ? option->letter :
								    FIRST_LONG_ONLY + (int)i };
		if (option->letter)
			letters[used++] = option->letter;
		if (option->letter && option->argument)
			letters[used++] = ':';
	}
	for (int code; (code = getopt_long(argc, argv, letters, long_options, NULL)) != -1;) {
		if (code == '?')
			exit_for_misuse();
		for (size_t i = 0; options[i].name; i++)
			if (long_options[i].val == code)
				store_option(&options[i], argc);
	}
}

const char *const *cli_parse(const struct cli_command *command, int argc, char **argv)
{
	command_name = command->name;
	argv[0] = (char *)command->name; // getopt's messages start with it
	// A closed pipe ends a filter quietly, whatever the parent chose for itself.
	signal(SIGPIPE, SIG_DFL);
	file_widen_pipe(STDOUT_FILENO);

	bool help = false, version = false;
	struct cli_option options[OPTIONS_MAX] = { 0 };
	size_t count = 0;
	for (; command->options[count].name; count++)
		options[count] = command->options[count];
	options[count++] =
		(struct cli_option){ "help", NULL, "show this help", 'h', .flag = &help };
	options[count] =
		(struct cli_option){ "version", NULL, "show the version", .flag = &version };
	parse_options(options, argc, argv);

	if (help)
		print_help(command, options);
	else if (version)
		printf("%s (sympipe) %s\n", command->name, SYMPIPE_VERSION);
	if (help || version)
		exit(cli_finish(NULL));
	return (const char *const *)argv + optind;
}

uint64_t cli_decimal(const char *option, const char *value)
{
	uint64_t number;
	if (!parse_decimal(span_of(value), &number))
		cli_misuse("--%s: '%s' is not a whole number", option, value);
	return number;
}

uint64_t cli_hex(const char *option, const char *value)
{
	uint64_t number;
	if (!parse_hex(span_of(value), &number))
		cli_misuse("--%s: '%s' is not a hex number", option, value);
	return number;
}

struct error *cli_filter(const struct table_filter *filter, const char *const *operands,
			 const struct table_options *options)
{
	AUTO(table_reader) *reader = NULL;
	TRY(table_reader_open(operands, options, &reader));
	return table_filter_run(filter, reader);
}
