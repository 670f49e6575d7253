#include "common.h"

static int calls;

JNIEXPORT void JNICALL JNI_OnUnload(JavaVM *vm, void *reserved) {
  JNIEnv *env;
  (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8);
  jclass owner = JNI(FindClass, "Threads");
  JNI(SetStaticIntField, owner, JNI(GetStaticFieldID, owner, "callsAtUnload", "I"), calls);
}

NATIVE_OF(Threads_00024Plugin, void, count) { calls++; }
