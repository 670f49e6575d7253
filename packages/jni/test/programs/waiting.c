#include "common.h"

void awaitSemaphore(void);

NATIVE_OF(Threads, void, awaitIndirectly) { awaitSemaphore(); }
