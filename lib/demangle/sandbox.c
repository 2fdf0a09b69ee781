#include "demangle/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#include "base/file.h"

enum {
	BATCH_NAMES = 4096,
	BATCH_BYTES = 4 * MANGLED_LIMIT,
	// The child has a stack of its own, so that results depend on neither `ulimit -s` nor the
	// thread that started it.
	STACK_SIZE = 6 << 20,
	GUARD_SIZE = 1 << 20,
	// Time is CPU time, which load does not change. Real names stay far below these.
	TICK_MICROSECONDS = 4000,
	TICKS_FOR_ANY_NAME = 6,
	BYTES_PER_EXTRA_TICK = 16 << 10,
	GROWTH_LIMIT_KILOBYTES = 8 << 10,
};

enum { READ_END, WRITE_END };

// Shared by both processes, which take turns. Item i lies between offsets i and i + 1.
struct exchange {
	uint32_t count;
	volatile uint32_t answered;
	volatile bool out_of_memory;
	uint32_t name_offsets[BATCH_NAMES + 1], text_offsets[BATCH_NAMES + 1];
	uint8_t languages[BATCH_NAMES];
	char names[BATCH_BYTES], texts[2 * DEMANGLED_LIMIT];
};

struct sandbox {
	struct demangle_style style;
	struct exchange *exchange;
	char *stack;
	pid_t child; // 0 while there is none
	// Pipes, because reading from a socket also wakes the process that waits at its other end.
	// The parent keeps both ends of the first, so that writing to it never raises SIGPIPE.
	int requests[2], replies[2];
};

static struct span item(const char *bytes, const uint32_t *offsets, size_t index)
{
	return span_between(bytes + offsets[index], bytes + offsets[index + 1]);
}

// A byte each way hands over the turn. Waiting fails once the other process has ended.
static bool pass_turn(int fd)
{
	return TEMP_FAILURE_RETRY(write(fd, "", 1)) == 1;
}

static bool await_turn(int fd)
{
	char byte;
	return TEMP_FAILURE_RETRY(read(fd, &byte, 1)) == 1;
}

// The child's state, which its signal handler must reach.
static struct {
	const struct sandbox *sandbox;
	struct buffer text;
	volatile size_t name_size, ticks; // of the name in hand
	long kilobytes_at_first_tick;
} child;

static void check_caps(int signal_number)
{
	(void)signal_number;
	struct rusage usage = { 0 };
	// NOLINTNEXTLINE(bugprone-signal-handler): on Linux it is a bare system call
	getrusage(RUSAGE_SELF, &usage);
	if (child.ticks++ == 0)
		child.kilobytes_at_first_tick = usage.ru_maxrss;
	const size_t extra_ticks = (child.name_size + child.text.size) / BYTES_PER_EXTRA_TICK;
	if (child.ticks > TICKS_FOR_ANY_NAME + extra_ticks || child.text.size > DEMANGLED_LIMIT ||
	    usage.ru_maxrss - child.kilobytes_at_first_tick > GROWTH_LIMIT_KILOBYTES)
		_exit(EXIT_FAILURE);
}

static void answer_batch(struct exchange *exchange)
{
	for (uint32_t i = 0; i < exchange->count && exchange->text_offsets[i] < DEMANGLED_LIMIT;
	     exchange->answered = ++i) {
		const struct span name = item(exchange->names, exchange->name_offsets, i);
		child.ticks = 0;
		child.name_size = name.size;
		child.text.size = 0;
		exchange->languages[i] = (uint8_t)demangle(name, child.sandbox->style, &child.text);
		exchange->out_of_memory = child.text.failed;
		const struct span text = buffer_span(&child.text);
		if (text.size > DEMANGLED_LIMIT || child.text.failed)
			_exit(EXIT_FAILURE);
		memcpy(exchange->texts + exchange->text_offsets[i], text.data, text.size);
		exchange->text_offsets[i + 1] = exchange->text_offsets[i] + (uint32_t)text.size;
	}
}

static void serve(void)
{
	while (await_turn(STDIN_FILENO)) {
		answer_batch(child.sandbox->exchange);
		pass_turn(STDOUT_FILENO);
	}
	_exit(EXIT_SUCCESS);
}

static _Noreturn void become_child(const struct sandbox *sandbox)
{
	// It must hold no other pipe open, and a crash must leave no message and no core file.
	dup2(sandbox->requests[READ_END], STDIN_FILENO);
	dup2(sandbox->replies[WRITE_END], STDOUT_FILENO);
	closefrom(STDERR_FILENO);
	prctl(PR_SET_DUMPABLE, 0);

	child.sandbox = sandbox;
	signal(SIGPROF, check_caps);
	const struct timeval tick = { .tv_usec = TICK_MICROSECONDS };
	setitimer(ITIMER_PROF, &(const struct itimerval){ tick, tick }, NULL);

	ucontext_t context;
	getcontext(&context);
	sigdelset(&context.uc_sigmask, SIGPROF);
	context.uc_stack = (stack_t){ .ss_sp = sandbox->stack + GUARD_SIZE, .ss_size = STACK_SIZE };
	context.uc_link = NULL;
	makecontext(&context, serve, 0);
	setcontext(&context);
	_exit(EXIT_FAILURE);
}

static void close_end(int *fd)
{
	close_indirect(fd);
	*fd = -1;
}

static struct error *start_child(struct sandbox *sandbox)
{
	if (pipe2(sandbox->requests, O_CLOEXEC) != 0 || pipe2(sandbox->replies, O_CLOEXEC) != 0)
		return error_errno("pipe");
	const pid_t pid = fork();
	if (pid == 0)
		become_child(sandbox);
	if (pid < 0)
		return error_errno("cannot start a process to demangle in");
	sandbox->child = pid;
	close_end(&sandbox->replies[WRITE_END]);
	return NULL;
}

static void end_child(struct sandbox *sandbox)
{
	for (size_t end = READ_END; end <= WRITE_END; end++) {
		close_end(&sandbox->requests[end]);
		close_end(&sandbox->replies[end]);
	}
	if (sandbox->child)
		TEMP_FAILURE_RETRY(waitpid(sandbox->child, NULL, 0));
	sandbox->child = 0;
}

static void *map(size_t size, int sharing)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);
	return memory == MAP_FAILED ? NULL : memory;
}

struct error *sandbox_create(struct demangle_style style, struct sandbox **sandbox)
{
	AUTO(sandbox) *created = NULL;
	TRY(ALLOCATE(created, 1));
	*created = (struct sandbox){ style, .requests = { -1, -1 }, .replies = { -1, -1 } };
	created->exchange = map(sizeof(struct exchange), MAP_SHARED);
	created->stack = map(GUARD_SIZE + STACK_SIZE, MAP_PRIVATE | MAP_STACK);
	if (!created->exchange || !created->stack ||
	    mprotect(created->stack, GUARD_SIZE, PROT_NONE) != 0)
		return error_no_memory();
	*sandbox = TAKE(created);
	return NULL;
}

void sandbox_destroy(struct sandbox *sandbox)
{
	end_child(sandbox);
	if (sandbox->exchange)
		munmap(sandbox->exchange, sizeof(struct exchange));
	if (sandbox->stack)
		munmap(sandbox->stack, GUARD_SIZE + STACK_SIZE);
	free(sandbox);
}

static void fill_batch(struct exchange *exchange, const struct span *names, size_t count)
{
	uint32_t taken = 0, used = 0;
	while (taken < MIN(count, (size_t)BATCH_NAMES) && used + names[taken].size <= BATCH_BYTES) {
		memcpy(exchange->names + used, names[taken].data, names[taken].size);
		used += (uint32_t)names[taken].size;
		exchange->name_offsets[++taken] = used;
	}
	exchange->count = taken;
	exchange->answered = 0;
}

struct error *sandbox_run(struct sandbox *sandbox, const struct span *names, size_t count,
			  size_t *answered, bool *next_is_refused)
{
	if (!sandbox->child)
		TRY(start_child(sandbox));
	struct exchange *exchange = sandbox->exchange;
	fill_batch(exchange, names, count);
	if (!pass_turn(sandbox->requests[WRITE_END]))
		return error_errno("cannot wake the process that demangles");
	const bool survived = await_turn(sandbox->replies[READ_END]);
	if (!survived)
		end_child(sandbox);
	*answered = exchange->answered;
	*next_is_refused = !survived && exchange->answered < exchange->count;
	return exchange->out_of_memory ? error_no_memory() : NULL;
}

enum language sandbox_answer(const struct sandbox *sandbox, size_t index, struct span *text)
{
	*text = item(sandbox->exchange->texts, sandbox->exchange->text_offsets, index);
	return sandbox->exchange->languages[index];
}
