// Fallible functions return an error, or NULL on success; their results come last.
#pragma once

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define MAKES_ERROR __attribute__((returns_nonnull, cold))

struct error;

struct error *error_create(const char *format, ...) PRINTF_LIKE(1) MAKES_ERROR;
// The message is followed by ": " and errno's text.
struct error *error_errno(const char *format, ...) PRINTF_LIKE(1) MAKES_ERROR;
// Puts context and ": " before the message. Takes over `cause`; NULL stays NULL.
struct error *error_wrap(struct error *cause, const char *format, ...) PRINTF_LIKE(2);
struct error *error_no_memory(void) MAKES_ERROR;
// Keeps the earlier of two outcomes that is an error, and destroys the other.
struct error *error_first(struct error *earlier, struct error *later);

const char *error_message(const struct error *err);
void error_destroy(struct error *err);

// Returns from the caller if `call` fails. Hold resources with CLEANUP so that this releases them.
#define TRY(call)                                      \
	do {                                           \
		struct error *const failure_ = (call); \
		if (__builtin_expect(!!failure_, 0))   \
			return failure_;               \
	} while (0)

// How library code reports what is worth saying but does not stop the job.
typedef void warning_fn(const char *format, ...) PRINTF_LIKE(1);
