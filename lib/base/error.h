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

const char *error_message(const struct error *err);
void error_destroy(struct error *err);

// Keeps the earlier of two outcomes that is an error, and destroys the other.
static inline struct error *error_first(struct error *earlier, struct error *later)
{
	if (!earlier)
		return later;
	error_destroy(later);
	return earlier;
}

// The static analyser does not read returns_nonnull, and would follow failures on as successes.
#ifdef __clang_analyzer__
#define KNOWN_ERROR(call) ((call) ?: (__builtin_unreachable(), (struct error *)0))
#define error_create(...) KNOWN_ERROR((error_create)(__VA_ARGS__))
#define error_errno(...) KNOWN_ERROR((error_errno)(__VA_ARGS__))
#define error_no_memory() KNOWN_ERROR((error_no_memory)())
#define error_wrap(cause, ...)                                                    \
	({                                                                        \
		struct error *const cause_ = (cause);                             \
		cause_ ? KNOWN_ERROR((error_wrap)(cause_, __VA_ARGS__)) : cause_; \
	})
#endif

// Returns from the caller if `call` fails. Hold resources with CLEANUP so that this releases them.
#define TRY(call)                                      \
	do {                                           \
		struct error *const failure_ = (call); \
		if (__builtin_expect(!!failure_, 0))   \
			return failure_;               \
	} while (0)

// How library code reports what is worth saying but does not stop the job.
typedef void warning_fn(const char *format, ...) PRINTF_LIKE(1);
