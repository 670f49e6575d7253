#include "common.h"

#define NATIVE(...) NATIVE_OF(Misuse, __VA_ARGS__)

static jobject kept;
static JNIEnv *keptEnv;

NATIVE(void, keep, jobject object) { kept = object, keptEnv = env; }
NATIVE(void, staleLocal) { JNI(GetObjectClass, kept); }
NATIVE(void, wrongThread) { (*keptEnv)->GetVersion(keptEnv); }
NATIVE(void, wrongField) { JNI(GetStaticObjectField, self, JNI(GetStaticFieldID, self, "number", "I")); }
NATIVE(void, fatal) { JNI(FatalError, "given up"); }
NATIVE(void, crash) { *(volatile int *)24 = 1; }

NATIVE(void, overrun) {
  jarray array = JNI(NewIntArray, 2);
  jint *elements = JNI(GetIntArrayElements, array, NULL);
  elements[2] = 7;
  JNI(ReleaseIntArrayElements, array, elements, 0);
}

NATIVE(void, careless, jobject action) {
  run(env, action);
  JNI(FindClass, "no/Such");
  JNI(NewIntArray, 1);
  JNI(ExceptionClear);
}

/* The pointer must outlast a request to collect. */
NATIVE(void, fillAround, jintArray array, jobject action) {
  jmethodID id = METHOD(action, "run", "()V");
  jint *first = JNI(GetPrimitiveArrayCritical, array, NULL), *second = JNI(GetPrimitiveArrayCritical, array, NULL);
  first[0] = 1;
  JNI(CallVoidMethod, action, id);
  second[1] = 2;
  JNI(ReleasePrimitiveArrayCritical, array, second, 0);
  JNI(ReleasePrimitiveArrayCritical, array, first, 0);
}
