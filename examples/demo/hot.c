/* Workload A (C, PIE). Usage: hot MILLISECONDS */
#define _GNU_SOURCE
#include "libhot.h"
#include <fcntl.h>
#include <linux/if_alg.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#define NOINLINE __attribute__((noipa))

static volatile uint32_t sink;
static long slice_ms;
static unsigned char buf[1 << 16];

static NOINLINE long long now_ms(void)
{
	struct timespec t;
	clock_gettime(CLOCK_MONOTONIC, &t);
	return t.tv_sec * 1000LL + t.tv_nsec / 1000000;
}
#define FOR_SLICES(n) for (long long end = now_ms() + (n)*slice_ms; now_ms() < end;)

NOINLINE uint32_t matrix_multiply(void)
{
	static uint32_t a[32][32], b[32][32], c[32][32];
	for (int i = 0; i < 32; i++)
		for (int j = 0; j < 32; j++) {
			uint32_t s = i ^ j;
			for (int k = 0; k < 32; k++)
				s += a[i][k] * b[k][j];
			a[i][j] = b[j][i] = c[i][j] = s;
		}
	return c[3][5];
}

NOINLINE uint32_t fib(uint32_t n)
{
	return n < 2 ? n : fib(n - 1) + fib(n - 2);
}

static NOINLINE int compare_ints(const void *a, const void *b)
{
	int x = *(const int *)a, y = *(const int *)b;
	return (x > y) - (x < y);
}

NOINLINE void sort_numbers(void)
{
	int v[1000];
	for (int i = 0; i < 1000; i++)
		v[i] = rand();
	qsort(v, 1000, sizeof *v, compare_ints);
	sink += v[0];
}

NOINLINE void plt_storm(void)
{
	for (int i = 0; i < 3000; i++)
		sink += strlen("plt") + abs(i) + memcmp(buf, buf + 8, 4);
}

NOINLINE void syscall_storm(void)
{
	char b[4096];
	int fd = open("/dev/zero", O_RDONLY);
	for (int i = 0; i < 20; i++)
		sink += read(fd, b, sizeof b) + getppid();
	close(fd);
}

/* Time in a loadable module: sha3_generic (or $HOT_HASH), through AF_ALG. */
NOINLINE void kernel_hash(void)
{
	struct sockaddr_alg sa = { .salg_family = AF_ALG,
				   .salg_type = "hash",
				   .salg_name = "sha3-256-generic" };
	int s = socket(AF_ALG, SOCK_SEQPACKET, 0);
	char digest[32];
	if (getenv("HOT_HASH"))
		snprintf((char *)sa.salg_name, sizeof sa.salg_name, "%s", getenv("HOT_HASH"));
	if (s < 0 || bind(s, (struct sockaddr *)&sa, sizeof sa)) {
		perror("AF_ALG");
		return;
	}
	int op = accept(s, NULL, 0);
	FOR_SLICES(2)
	sink += write(op, buf, sizeof buf) + read(op, digest, sizeof digest);
	close(op);
	close(s);
}

static void *crc_thread(void *arg)
{
	pthread_setname_np(pthread_self(), "crc worker 1");
	FOR_SLICES(4) sink += hot_crc32(buf, 8192);
	FOR_SLICES(2) sink += hot_a32_outer(100);
	return arg;
}

static void *unnamed_thread(void *arg)
{
	FOR_SLICES(2) sink += hot_collatz(500);
	return arg;
}

int main(int argc, char **argv)
{
	pthread_t t;
	slice_ms = (argc > 1 ? atol(argv[1]) : 2000) / 20;
	pthread_create(&t, NULL, crc_thread, NULL);
	FOR_SLICES(4) sink += matrix_multiply();
	FOR_SLICES(2) sink += fib(18);
	pthread_join(t, NULL);
	pthread_create(&t, NULL, unnamed_thread, NULL);
	FOR_SLICES(2) sort_numbers();
	pthread_join(t, NULL);
	usleep(3 * slice_ms * 1000);
	FOR_SLICES(2) plt_storm();
	FOR_SLICES(1) sink++; /* vdso */
	FOR_SLICES(2) syscall_storm();
	pid_t pid = fork();
	if (!pid) {
		FOR_SLICES(1) sink += fib(16); /* runs in inherited mappings */
		execl("/usr/bin/xz", "xz", "-1", "-kf", "/tmp/input.txt", (char *)NULL);
		_exit(127);
	}
	kernel_hash();
	waitpid(pid, NULL, 0);
	return 0;
}
