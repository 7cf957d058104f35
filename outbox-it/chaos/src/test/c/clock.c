/*
 * Preloaded into a node, this shifts its wall clock by the minutes in the one byte of the file that
 * CHAOS_CLOCK names. Debian 12's libfaketime will not do: on Arm it ends a JVM's timed waits at once.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

static int (*true_clock)(clockid_t, struct timespec *);
static const volatile signed char *minutes;

__attribute__((constructor)) static void map_the_shift(void) {
  true_clock = dlsym(RTLD_NEXT, "clock_gettime");
  int file = open(getenv("CHAOS_CLOCK"), O_RDONLY);
  minutes = mmap(NULL, 1, PROT_READ, MAP_SHARED, file, 0);
  close(file);
}

int clock_gettime(clockid_t clock, struct timespec *now) {
  int result = true_clock(clock, now);
  if (result == 0 && clock == CLOCK_REALTIME) {
    now->tv_sec += 60 * *minutes;
  }
  return result;
}
