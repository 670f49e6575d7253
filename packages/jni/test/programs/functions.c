#include "common.h"

#define NATIVE(...) NATIVE_OF(Functions, __VA_ARGS__)

/* Every function that has a form for each primitive type. */
#define TYPED(Type, type, letter, member)                                                                  \
  static type viaList##Type(JNIEnv *env, int kind, jobject object, jclass holder, jmethodID id, ...) {     \
    va_list list;                                                                                          \
    va_start(list, id);                                                                                    \
    type result = kind == 0   ? JNI(Call##Type##MethodV, object, id, list)                                 \
                  : kind == 1 ? JNI(CallNonvirtual##Type##MethodV, object, holder, id, list)               \
                              : JNI(CallStatic##Type##MethodV, holder, id, list);                          \
    va_end(list);                                                                                          \
    return result;                                                                                         \
  }                                                                                                        \
  NATIVE(jobject, through##Type, jobject object, type value) {                                             \
    jmethodID own = JNI(GetMethodID, self, "own", "(" letter ")" letter);                                  \
    jmethodID shared = JNI(GetStaticMethodID, self, "shared", "(" letter ")" letter);                      \
    jfieldID field = JNI(GetFieldID, self, #member, letter);                                               \
    jfieldID sharedField = JNI(GetStaticFieldID, self, "s" #member, letter);                               \
    jvalue argument = {.member = value};                                                                   \
    JNI(Set##Type##Field, object, field, value);                                                           \
    JNI(SetStatic##Type##Field, self, sharedField, value);                                                 \
    type results[] = {JNI(Get##Type##Field, object, field),                                                \
                      JNI(GetStatic##Type##Field, self, sharedField),                                      \
                      JNI(Call##Type##Method, object, own, value),                                         \
                      JNI(Call##Type##MethodA, object, own, &argument),                                    \
                      viaList##Type(env, 0, object, self, own, value),                                     \
                      JNI(CallNonvirtual##Type##Method, object, self, own, value),                         \
                      JNI(CallNonvirtual##Type##MethodA, object, self, own, &argument),                    \
                      viaList##Type(env, 1, object, self, own, value),                                     \
                      JNI(CallStatic##Type##Method, self, shared, value),                                  \
                      JNI(CallStatic##Type##MethodA, self, shared, &argument),                             \
                      viaList##Type(env, 2, object, self, shared, value)};                                 \
    jarray array = JNI(New##Type##Array, 14);                                                              \
    JNI(Set##Type##ArrayRegion, array, 0, 11, results);                                                    \
    type *elements = JNI(Get##Type##ArrayElements, array, NULL);                                           \
    JNI(Get##Type##ArrayRegion, array, 1, 1, elements + 11);                                               \
    JNI(Release##Type##ArrayElements, array, elements, JNI_COMMIT);                                        \
    elements[12] = value;                                                                                  \
    JNI(Release##Type##ArrayElements, array, elements, JNI_ABORT);                                         \
    elements = JNI(GetPrimitiveArrayCritical, array, NULL);                                                \
    elements[13] = value;                                                                                  \
    JNI(ReleasePrimitiveArrayCritical, array, elements, 0);                                                \
    return array;                                                                                          \
  }                                                                                                        \
  NATIVE(type, echo##Type, type value) { return value; }

TYPED(Boolean, jboolean, "Z", z)
TYPED(Byte, jbyte, "B", b)
TYPED(Char, jchar, "C", c)
TYPED(Short, jshort, "S", s)
TYPED(Int, jint, "I", i)
TYPED(Long, jlong, "J", j)
TYPED(Float, jfloat, "F", f)
TYPED(Double, jdouble, "D", d)

static jint twice(JNIEnv *env, jclass self, jint value) { return 2 * value; }

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
  JNIEnv *env;
  if ((*vm)->GetEnv(vm, (void **)&env, 0x0fff0000) != JNI_EVERSION) return JNI_ERR;
  (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_6);
  JNI(RegisterNatives, JNI(FindClass, "Functions$Registered"), &(JNINativeMethod){"twice", "(I)I", twice}, 1);
  return JNI_VERSION_1_6;
}

NATIVE(void, unregister, jclass type) { JNI(UnregisterNatives, type); }
NATIVE(jint, over_1loaded___3ILjava_lang_String_2, jintArray a, jstring b) { return 1; }
NATIVE(jint, over_1loaded__) { return 2; }

#define MANY "(IDJFIDJFIDJFIDJFIDJF" STRING ")" STRING
NATIVE(jobject, many, jint a, jdouble b, jlong c, jfloat d, jint e, jdouble f, jlong g, jfloat h, jint i, jdouble j,
       jlong k, jfloat l, jint m, jdouble n, jlong o, jfloat p, jint q, jdouble r, jlong s, jfloat t, jstring u) {
  jmethodID join = JNI(GetStaticMethodID, self, "join", MANY);
  return JNI(CallStaticObjectMethod, self, join, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u);
}

NATIVE(jobjectArray, strings, jstring text) {
  jsize length = JNI(GetStringLength, text);
  jobjectArray results = JNI(NewObjectArray, 7, JNI(GetObjectClass, text), text);
  const char *utf = JNI(GetStringUTFChars, text, NULL);
  const jchar *chars = JNI(GetStringChars, text, NULL);
  char part[20];
  jchar units[2];
  JNI(GetStringUTFRegion, text, 1, 2, part);
  JNI(GetStringRegion, text, length - 2, 2, units);
  JNI(SetObjectArrayElement, results, 1, JNI(NewStringUTF, utf));
  JNI(SetObjectArrayElement, results, 2, JNI(NewString, chars, length));
  JNI(SetObjectArrayElement, results, 3, JNI(NewStringUTF, part));
  JNI(SetObjectArrayElement, results, 4, JNI(NewString, units, 2));
  JNI(SetObjectArrayElement, results, 5, format(env, "%d %zu", JNI(GetStringUTFLength, text), strlen(utf)));
  JNI(SetObjectArrayElement, results, 6, JNI(GetObjectArrayElement, results, 3));
  JNI(ReleaseStringUTFChars, text, utf);
  JNI(ReleaseStringChars, text, chars);
  return results;
}

NATIVE(void, fail, jint how) {
  jint cell;
  jclass string = JNI(FindClass, "java/lang/String");
  switch (how) {
    case 0: JNI(FindClass, "java.lang.String"); break;
    case 1: JNI(GetMethodID, self, "shared", "(I)I"); break;
    case 2: JNI(GetStaticMethodID, self, "own", "(I)I"); break;
    case 3: JNI(GetFieldID, self, "i", "J"); break;
    case 4: JNI(GetStaticFieldID, self, "i", "I"); break;
    case 5: JNI(AllocObject, JNI(FindClass, "java/lang/Runnable")); break;
    case 6: JNI(NewIntArray, -1); break;
    case 7: JNI(GetIntArrayRegion, JNI(NewIntArray, 2), 2, 1, &cell); break;
    case 8: JNI(SetIntArrayRegion, JNI(NewIntArray, 2), 0, -1, &cell); break;
    case 9: JNI(GetObjectArrayElement, JNI(NewObjectArray, 1, string, NULL), 1); break;
    case 10: JNI(SetObjectArrayElement, JNI(NewObjectArray, 1, JNI(FindClass, "[I"), NULL), 0, self); break;
    case 11: JNI(GetStringUTFRegion, JNI(NewStringUTF, "a"), 1, 1, (char *)&cell); break;
    case 12: JNI(MonitorExit, self); break;
    case 13: JNI(RegisterNatives, self, &(JNINativeMethod){"own", "(I)I", twice}, 1); break;
    case 14: JNI(RegisterNatives, self, &(JNINativeMethod){"own", "()V", twice}, 1); break;
    case 15: JNI(ThrowNew, JNI(FindClass, "java/io/IOException"), NULL); break;
    case 16: JNI(Throw, JNI(AllocObject, JNI(FindClass, "java/lang/Error"))); break;
    case 17: JNI(CallIntMethod, NULL, JNI(GetMethodID, self, "own", "(I)I"), 1); break;
    case 18: JNI(NewLongArray, 1 << 30); break;
    case 19: JNI(DefineClass, "Bad", NULL, (jbyte *)"\xca\xfe\xba\xbe", 4); break;
    case 20: JNI(ThrowNew, JNI(FindClass, "java/util/EmptyStackException"), "no such constructor"); break;
  }
}

NATIVE(void, describe, jobject action) {
  run(env, action);
  JNI(ExceptionDescribe);
}

NATIVE(jstring, classes, jobject method, jobject field, jobject thread) {
  jclass list = JNI(FindClass, "java/util/List");
  jobject sameMethod = JNI(ToReflectedMethod, self, JNI(FromReflectedMethod, method), JNI_FALSE);
  jobject sameField = JNI(ToReflectedField, self, JNI(FromReflectedField, field), JNI_FALSE);
  jmethodID equals = METHOD(self, "equals", "(Ljava/lang/Object;)Z");
  jobject module = JNI(CallObjectMethod, list, METHOD(list, "getModule", "()Ljava/lang/Module;"));
  int isVirtual = -1;
#ifdef JNI_VERSION_21
  isVirtual = JNI(IsVirtualThread, thread);
#endif
  return format(env, "%x %d %d %d %d %d %d %d", JNI(GetVersion), JNI(GetSuperclass, list) == NULL,
                JNI(IsAssignableFrom, JNI(FindClass, "[[I"), JNI(FindClass, "[Ljava/lang/Object;")),
                JNI(CallBooleanMethod, method, equals, sameMethod), JNI(CallBooleanMethod, field, equals, sameField),
                JNI(IsSameObject, module, JNI(GetModule, list)), JNI(EnsureLocalCapacity, -1), isVirtual);
}

NATIVE(jobject, construct, jclass type, jstring text) {
  return JNI(NewObjectA, type, JNI(GetMethodID, type, "<init>", "(" STRING ")V"), &(jvalue){.l = text});
}

/* More garbage than the heap holds, in one call. */
NATIVE(jstring, churn, jint rounds) {
  static char text[2001];
  memset(text, 'x', 2000);
  jstring first = JNI(NewStringUTF, "kept");
  for (int i = 0; i < rounds; i++) {
    JNI(PushLocalFrame, 2);
    JNI(NewStringUTF, text);
    JNI(DeleteLocalRef, JNI(PopLocalFrame, JNI(NewByteArray, 100)));
  }
  return first;
}

NATIVE(jlong, reference, jobject object, jboolean isWeak) {
  return (jlong)(isWeak ? JNI(NewWeakGlobalRef, object) : JNI(NewGlobalRef, object));
}
NATIVE(jobject, referent, jlong reference) { return JNI(NewLocalRef, (jobject)reference); }
NATIVE(void, lock, jobject object) { JNI(MonitorEnter, object); }
NATIVE(void, unlock, jobject object) { JNI(MonitorExit, object); }
NATIVE(void, call, jobject action) { run(env, action); }

NATIVE(jobject, allocate, jint size) { return JNI(NewDirectByteBuffer, calloc(size, 1), size); }
NATIVE(jstring, capitalize, jobject buffer) {
  char *bytes = JNI(GetDirectBufferAddress, buffer);
  if (!bytes) return NULL;
  bytes[0] &= ~32;
  return format(env, "%.*s", (int)JNI(GetDirectBufferCapacity, buffer), bytes);
}
