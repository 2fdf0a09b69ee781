// Like hosted.c, but without a C library, so that its captures need no one else's files.
#include <asm/unistd.h>

#define KEPT __attribute__((noipa))

#if defined(__aarch64__)
#define REGISTERS(X) X("x8", "x0", "x1", "x2", "x3", "svc #0")
#define RETURN_COLUMN "30"
#elif defined(__arm__)
#define REGISTERS(X) X("r7", "r0", "r1", "r2", "r3", "svc #0")
#define RETURN_COLUMN "14"
#elif defined(__s390x__)
#define REGISTERS(X) X("r1", "r2", "r3", "r4", "r5", "svc 0")
#define RETURN_COLUMN "14"
#elif defined(__powerpc64__)
#define REGISTERS(X) X("r0", "r3", "r4", "r5", "r6", "sc")
#define RETURN_COLUMN "65"
#endif

#define ENTER_KERNEL(number_in, a_in, b_in, c_in, d_in, instruction)                              \
	register long n __asm__(number_in) = number, a __asm__(a_in) = first,                     \
			b __asm__(b_in) = (long)second, c __asm__(c_in) = 0, d __asm__(d_in) = 8; \
	__asm__ volatile(instruction : "+r"(n), "+r"(a), "+r"(b), "+r"(c), "+r"(d) : : "memory")

enum { SIGVTALRM = 26, SIGPROF = 27, SA_SIGINFO = 4, SA_RESTORER = 0x04000000, PR_SET_NAME = 15 };

struct action {
	void (*handler)(int);
	unsigned long flags;
	void (*restorer)(void);
	unsigned long long mask;
};

long library_leaf(long value);

static volatile long sink, signals;

static KEPT void system_call(long number, long first, const void *second)
{
	REGISTERS(ENTER_KERNEL);
}

static KEPT void leaf(int rounds)
{
	while (rounds--)
		sink++;
}

static KEPT void recurse(int depth)
{
	if (depth)
		recurse(depth - 1);
	leaf(20);
	sink++;
}

static KEPT void use_alloca(unsigned long size)
{
	volatile char *room = __builtin_alloca(size);
	leaf(500);
	*room = 0;
}

static KEPT void use_plt(void)
{
	long value = 0;
	while (value < 100)
		value = library_leaf(value);
}

static KEPT void use_kernel(void)
{
	system_call(__NR_getppid, 0, 0);
	sink++;
}

static KEPT void handle_signal(int number)
{
	leaf(number * 15000);
	signals++;
}

// C libraries bring trampolines of their own, with no call frame information. Without one, a
// handler returns into the vdso.
#define TRAMPOLINE(name, code)                                                           \
	void name(void);                                                                 \
	__asm__(".text\n.balign 4\n.long 0\n.type " #name ", %function\n" #name ":" code \
		"\n.long 0\n.size " #name ", . - " #name)

#if defined(__aarch64__)
TRAMPOLINE(restore, "mov x8, #139; svc #0");
#elif defined(__arm__)
__asm__(".syntax unified; .arm");
TRAMPOLINE(restore, "mov r7, #119; svc #0");
__asm__(".thumb");
TRAMPOLINE(restore_rt, "mov.w r7, #173; svc #0");
#elif defined(__s390x__)
TRAMPOLINE(restore, "svc 119");
#endif

#if defined(__arm__)
static const struct action first_action = { handle_signal, SA_SIGINFO | SA_RESTORER, restore_rt,
					    ~0ull };
#else
static const struct action first_action = { handle_signal, SA_SIGINFO, 0, ~0ull };
#endif
#if defined(__powerpc64__)
static const struct action second_action = { handle_signal, 0, 0, ~0ull };
#else
static const struct action second_action = { handle_signal, SA_RESTORER, restore, ~0ull };
#endif

static KEPT void work(void)
{
	static const long timer[] = { 0, 50000, 0, 50000 };
	system_call(__NR_rt_sigaction, SIGPROF, &first_action);
	system_call(__NR_rt_sigaction, SIGVTALRM, &second_action);
	system_call(__NR_setitimer, 1, timer);
	system_call(__NR_setitimer, 2, timer);
	// The new name tells these samples from the dynamic linker's.
	system_call(__NR_prctl, PR_SET_NAME, "working");
	for (unsigned long round = 0; signals < 120; round++) {
		recurse(5);
		use_alloca(64 + round % 4 * 16);
		use_plt();
		use_kernel();
	}
	system_call(__NR_exit_group, 0, 0);
}

void _start(void);

void _start(void)
{
	__asm__ volatile(".cfi_undefined " RETURN_COLUMN);
	work();
	__builtin_trap();
}
