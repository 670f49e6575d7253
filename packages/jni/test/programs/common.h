#include <jni.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define JNI(function, ...) (*env)->function(env __VA_OPT__(,) __VA_ARGS__)
#define NATIVE_OF(holder, type, name, ...) \
  JNIEXPORT type JNICALL Java_##holder##_##name(JNIEnv *env, jclass self __VA_OPT__(,) __VA_ARGS__)
#define METHOD(object, name, descriptor) JNI(GetMethodID, JNI(GetObjectClass, object), name, descriptor)
#define STRING "Ljava/lang/String;"

static inline jstring format(JNIEnv *env, const char *pattern, ...) {
  char text[1000];
  va_list list;
  va_start(list, pattern);
  vsnprintf(text, sizeof text, pattern, list);
  va_end(list);
  return JNI(NewStringUTF, text);
}

static inline void run(JNIEnv *env, jobject action) { JNI(CallVoidMethod, action, METHOD(action, "run", "()V")); }
