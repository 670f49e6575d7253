/* Nothing that it imports says that it waits, and it does so only when asked to. */
#define _GNU_SOURCE
#include "common.h"
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define NATIVE(...) NATIVE_OF(Blocking, __VA_ARGS__)

static volatile int flag;
static __thread int own;
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

static long call(long number, long a, long b, long c) {
  register long timeout __asm__("r10") = 0;
  __asm__ volatile("syscall" : "+a"(number) : "D"(a), "S"(b), "d"(c), "r"(timeout) : "rcx", "r11", "memory");
  return number;
}

NATIVE(void, setFlag, jint value) {
  flag = value;
  call(SYS_futex, (long)&flag, 1, 1);
}

NATIVE(jboolean, isWaiting) { return flag == 1; }

/* Gives the count of this thread's calls, if it is the same thread afterwards and its registers have kept their values. */
NATIVE(jint, await, jint how) {
  pthread_t before = pthread_self();
  double sum = 0;
  long turns = 0;
  errno = EDOM;
  if (how != 0) flag = 1;
  if (how == 1) while (flag == 1) call(SYS_futex, (long)&flag, 0, 1);
  if (how == 2) for (; flag == 1; turns++) sum += 0.5;
  if (how == 3) {
    pthread_mutex_lock(&lock);
    pthread_mutex_unlock(&lock);
  }
  return pthread_equal(before, pthread_self()) && errno == EDOM && sum == turns * 0.5 ? ++own : -1;
}

NATIVE(jint, hold, jboolean isHeld) { return isHeld ? pthread_mutex_lock(&lock) : pthread_mutex_unlock(&lock); }

/* A signal would cut it short. */
NATIVE(jint, nap, jint milliseconds) {
  struct timespec time = {0, milliseconds * 1000000L};
  return call(SYS_nanosleep, (long)&time, 0, 0);
}

NATIVE(jboolean, blocksSigterm) {
  sigset_t mask;
  pthread_sigmask(SIG_BLOCK, NULL, &mask);
  return sigismember(&mask, SIGTERM);
}

static jfieldID number(JNIEnv *env) { return JNI(GetFieldID, JNI(FindClass, "java/io/FileDescriptor"), "fd", "I"); }

NATIVE(jint, writeTo, jobject descriptor) { return write(JNI(GetIntField, descriptor, number(env)), "C", 1); }

NATIVE(void, duplicate, jobject from, jobject to) { JNI(SetIntField, to, number(env), dup(JNI(GetIntField, from, number(env)))); }
