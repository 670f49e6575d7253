#include <pthread.h>

typedef struct { int a; float b; double c; } Mixed;
typedef struct { double x, y; } Point;
typedef struct { long values[5]; } Large;

Mixed scaleMixed(Mixed m, int by) { return (Mixed){m.a * by, m.b * by, m.c * by}; }
Large reverseLarge(Large l) { return (Large){{l.values[4], l.values[3], l.values[2], l.values[1], l.values[0]}}; }
double viaPoint(Point (*f)(Point, signed char), double x, double y) {
  Point p = f((Point){x, y}, -3);
  return p.x * 1000 + p.y;
}
long viaLarge(Large (*f)(Large)) { return f((Large){{1, 2, 3, 4, 5}}).values[0]; }

static void *start(void *f) { ((void (*)(int))f)(1), ((void (*)(int))f)(2); return 0; }
void onThread(void (*f)(int)) {
  pthread_t thread;
  pthread_create(&thread, 0, start, f);
  pthread_join(thread, 0);
}
