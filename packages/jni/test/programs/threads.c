#include "common.h"
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#define NATIVE(...) NATIVE_OF(Threads, __VA_ARGS__)

typedef struct { jobject action, group; const char *name; int isDaemon; } Job;

static sem_t semaphore;
static __thread int own;

/* As a library does that was linked to libjvm.so. */
static JavaVM *findVm(void) {
  JavaVM *vm;
  jsize count;
  return JNI_GetCreatedJavaVMs(&vm, 1, &count) == JNI_OK && count == 1 ? vm : NULL;
}

static void *work(void *argument) {
  Job *job = argument;
  JavaVM *vm = findVm();
  JNIEnv *env;
  JavaVMAttachArgs settings = {JNI_VERSION_1_8, (char *)job->name, job->group};
  for (int round = 0; round < 2; round++) {
    if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8) != JNI_EDETACHED) abort();
    (job->isDaemon ? (*vm)->AttachCurrentThreadAsDaemon : (*vm)->AttachCurrentThread)(vm, (void **)&env, &settings);
    if (!JNI(FindClass, "Threads")) abort();
    JNI(MonitorEnter, job->group);
    run(env, job->action);
    (*vm)->DetachCurrentThread(vm);
  }
  return NULL;
}

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
  return vm == findVm() && sem_init(&semaphore, 0, 0) == 0 ? JNI_VERSION_1_8 : JNI_ERR;
}

NATIVE(void, onNativeThread, jobject action, jobject group, jboolean isDaemon) {
  Job job = {JNI(NewGlobalRef, action), JNI(NewGlobalRef, group), isDaemon ? NULL : "from C", isDaemon};
  pthread_t thread;
  pthread_create(&thread, NULL, work, &job);
  pthread_join(thread, NULL);
}

NATIVE(jint, tryToDetach) { return (*findVm())->DetachCurrentThread(findVm()); }
NATIVE(void, post) { sem_post(&semaphore); }
/* For a library that only links to this one. */
void awaitSemaphore(void) { while (sem_wait(&semaphore) != 0); }
NATIVE(void, await) { awaitSemaphore(); }
NATIVE(jint, countOwn) { return ++own; }
NATIVE(void, increment, jintArray array) {
  jint *elements = JNI(GetPrimitiveArrayCritical, array, NULL);
  usleep(2000);
  elements[0]++;
  JNI(ReleasePrimitiveArrayCritical, array, elements, 0);
}
NATIVE(void, spinUntilSet) {
  jfieldID flag = JNI(GetStaticFieldID, self, "isSet", "Z");
  while (!JNI(GetStaticBooleanField, self, flag));
}
