// The program in the packs beside this file:
//	cc -O1 -g -fno-omit-frame-pointer -nostdlib -static app.c -o app
//	perf record -z -e cpu-clock:u -F 200 -g ./app
// It has no C library, so that the packs hold nothing but this. It ends by a trap.
void spin(void);
int main(void);
void _start(void);

__attribute__((noinline)) void spin(void)
{
	for (volatile int i = 0; i < 1000000; i++)
		__asm__ volatile("" : : "r"(__builtin_frame_address(0)));
}

__attribute__((noinline)) int main(void)
{
	for (int i = 0; i < 300; i++)
		spin();
	return 0;
}

void _start(void)
{
	main();
	__builtin_trap();
}
