// Spends its time where stacks are hard to follow. Its argument is how many milliseconds of CPU.
#include <alloca.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#define KEPT __attribute__((noipa))

long library_leaf(long value);

static volatile long sink;
static long milliseconds;

static KEPT long recurse(int depth)
{
	return depth < 2 ? depth : recurse(depth - 1) + recurse(depth - 2);
}

static KEPT int compare(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

static KEPT void sort_numbers(void)
{
	int numbers[100];
	for (int i = 0; i < 100; i++)
		numbers[i] = i * 37 % 101;
	qsort(numbers, 100, sizeof(*numbers), compare);
	sink += numbers[0];
}

static KEPT void use_alloca(size_t size)
{
	volatile long *room = alloca(size);
	*room = recurse(16);
}

static KEPT void use_plt(void)
{
	long value = 0;
	while (value < 4000)
		value = library_leaf(value);
}

static KEPT void use_vdso(void)
{
	struct timespec now;
	for (int i = 0; i < 200; i++)
		clock_gettime(CLOCK_MONOTONIC, &now);
}

static KEPT void use_kernel(void)
{
	for (int i = 0; i < 50; i++)
		sink += getppid();
}

static KEPT void handle_signal(int number)
{
	for (const clock_t end = clock() + CLOCKS_PER_SEC / 500; clock() < end;)
		sink += recurse(number - 10);
}

static KEPT void *work(void *argument)
{
	for (size_t round = 0; clock() / (CLOCKS_PER_SEC / 1000) < milliseconds; round++) {
		sort_numbers();
		use_alloca(64 + round % 5 * 16);
		use_plt();
		use_vdso();
		use_kernel();
	}
	return argument;
}

int main(int argc, char **argv)
{
	// It counts CPU time, so the handler has the same share on a loaded machine.
	const struct itimerval timer = { { 0, 20000 }, { 0, 20000 } };
	pthread_t thread;
	milliseconds = atol(argv[argc - 1]);
	signal(SIGPROF, handle_signal);
	setitimer(ITIMER_PROF, &timer, NULL);
	pthread_create(&thread, NULL, work, NULL);
	work(NULL);
	return pthread_join(thread, NULL);
}
