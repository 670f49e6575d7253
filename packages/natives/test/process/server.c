// A FUSE file system, as in fuse(4), that answers each request only after a new byte has come on standard input. So a VM
// whose other threads stop during a call never gets on. Names that start with "d" are folders, with "l" links, and with
// "n" missing until they are made. After "stuck" nothing is answered. Nothing is stored.
#include <errno.h>
#include <fcntl.h>
#include <linux/fuse.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

static int device;
static char request[1 << 18];
static struct fuse_in_header *const in = (void *)request;

static void reply(int error, const void *body, size_t size) {
  struct fuse_out_header out = {sizeof out + size, -error, in->unique};
  struct iovec parts[] = {{&out, sizeof out}, {(void *)body, size}};
  writev(device, parts, 2);
}

static struct fuse_attr attributes(uint64_t node) {
  int type = node == FUSE_ROOT_ID || node == 'd' ? S_IFDIR : node == 'l' ? S_IFLNK : S_IFREG;
  return (struct fuse_attr){.ino = node, .size = 5, .mode = type | 0777, .nlink = 1};
}

static struct fuse_entry_out entry(uint64_t node) {
  return (struct fuse_entry_out){.nodeid = node, .attr = attributes(node)};
}

static void await_heartbeat(void) {
  char bytes[4096];
  struct pollfd input = {0, POLLIN};
  while (poll(&input, 1, 0) > 0 && read(0, bytes, sizeof bytes) > 0) {}
  if (poll(&input, 1, 20000) == 0) printf("every thread stopped in request %d\n", in->opcode);
}

#define REPLY(type, ...) reply(0, &(type){__VA_ARGS__}, sizeof(type))

int main(int count, char **arguments) {
  char options[100];
  device = open("/dev/fuse", O_RDWR);
  sprintf(options, "fd=%d,rootmode=40000,user_id=0,group_id=0", device);
  if (mount("test", arguments[1], "fuse.test", 0, options) != 0) return 1;
  if (count > 2) return 0;
  setbuf(stdout, NULL);
  puts("mounted");
  while (read(device, request, sizeof request) > 0) {
    void *body = in + 1;
    char *name = body;
    struct fuse_entry_out found;
    struct { struct fuse_entry_out entry; struct fuse_open_out open; } made = {entry('f')};
    if (in->opcode != FUSE_INIT) await_heartbeat();
    switch (in->opcode) {
      case FUSE_INIT: REPLY(struct fuse_init_out, .major = 7, .minor = 31, .max_write = 65536, .flags = FUSE_POSIX_LOCKS); break;
      case FUSE_FORGET: case FUSE_BATCH_FORGET: case FUSE_INTERRUPT: break;
      case FUSE_LOOKUP:
        found = entry(name[0]);
        // The system lets a process end that waits for a request which has not been read yet.
        if (strcmp(name, "stuck") == 0) { reply(ENOENT, 0, 0); puts("stuck"); pause(); }
        else if (name[0] == 'n') reply(ENOENT, 0, 0);
        else reply(0, &found, sizeof found);
        break;
      case FUSE_MKDIR: found = entry('d'); reply(0, &found, sizeof found); break;
      case FUSE_SYMLINK: found = entry('l'); reply(0, &found, sizeof found); break;
      case FUSE_CREATE: reply(0, &made, sizeof made); break;
      case FUSE_GETATTR: case FUSE_SETATTR: REPLY(struct fuse_attr_out, .attr = attributes(in->nodeid)); break;
      case FUSE_OPEN: case FUSE_OPENDIR: REPLY(struct fuse_open_out, 0); break;
      case FUSE_READ: reply(0, "hello", ((struct fuse_read_in *)body)->offset == 0 ? 5 : 0); break;
      case FUSE_READLINK: reply(0, "file", 4); break;
      case FUSE_WRITE: REPLY(struct fuse_write_out, .size = ((struct fuse_write_in *)body)->size); break;
      case FUSE_STATFS: REPLY(struct fuse_statfs_out, .st = {.blocks = 3, .bsize = 512, .frsize = 512}); break;
      case FUSE_GETLK: REPLY(struct fuse_lk_out, .lk.type = F_UNLCK); break;
      case FUSE_ACCESS: case FUSE_FLUSH: case FUSE_FSYNC: case FUSE_READDIR: case FUSE_RELEASE: case FUSE_RELEASEDIR:
      case FUSE_RENAME: case FUSE_RMDIR: case FUSE_SETLK: case FUSE_SETLKW: case FUSE_UNLINK:
      case FUSE_SETXATTR: case FUSE_LISTXATTR: reply(0, 0, 0); break;
      default: reply(ENOSYS, 0, 0);
    }
  }
}
