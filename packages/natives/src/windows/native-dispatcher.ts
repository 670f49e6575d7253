import type { ObjectReference } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import { libraryClass, NOTHING_TO_DO, type Runtime } from '@tazza/runtime';
import { codeOf } from '../hosts/errors.ts';
import { FileType, Host, SystemError, typeOf } from '../hosts/index.ts';
import { awaiting, failing } from '../posix/failures.ts';
import { onPath } from '../posix/slow-calls.ts';
import { systemFolder } from './command-line.ts';
import { asWindowsException, describeWin32Error, throwWindowsException, Win32Error } from './errors.ts';
import {
  attempting,
  copyFile,
  existing,
  fullPathOf,
  isDirectory,
  isLink,
  isReadOnly,
  logicalDrives,
  move,
  remove,
  setReadOnly,
} from './files.ts';
import { Handles, KernelObject, objectAt, PathHandle } from './handles.ts';
import { childOf, hostPath, isSameName, nameOf, parentOf, rootOf } from './paths.ts';
import { listSetter } from './security.ts';
import {
  Attribute,
  type FileData,
  fromFileTime,
  putAttributeData,
  putFileInformation,
  putFindData,
  putReparseData,
  readWideString,
  setFields,
  viewAt,
} from './structures.ts';

const OPEN_REPARSE_POINT = 0x200000;
const COPY_SYMLINK = 0x800;
const Move = { Replace: 1, Copy: 2 } as const;
const Drive = { NoRoot: 1, Fixed: 3, Remote: 4 } as const;
const CASE_PRESERVED_NAMES = 2;
const SECTOR_SIZE = 512n;

/** The names of a folder that `FindNextFile` has yet to give, the next one last. */
class Search extends KernelObject {
  folder = '';
  names: string[] = [];
}

function pathAt(vm: Runtime, address: bigint): string {
  return hostPath(readWideString(vm, address));
}

/** A junction counts as a link. Node does not tell which files are hidden, or the system's. */
function* dataOf(vm: Runtime, path: string, followLinks: boolean): Task<FileData> {
  const status = yield* existing(vm, path, followLinks);
  const target = isLink(status) ? yield* attempting(onPath(vm, 'status', path, true)) : status;
  let attributes: number = isDirectory(target) ? Attribute.Directory : Attribute.Archive;
  if (isLink(status)) attributes |= Attribute.ReparsePoint;
  if (typeOf(status) === FileType.CharacterDevice) attributes |= Attribute.Device;
  if (isReadOnly(status)) attributes |= Attribute.ReadOnly;
  return { status, attributes };
}

function* createFile(vm: Runtime, path: string, flags: number): Task<bigint> {
  const followsLinks = (flags & OPEN_REPARSE_POINT) === 0;
  yield* existing(vm, path, followsLinks);
  return vm.state(Handles).add(new PathHandle(path, followsLinks));
}

function* createDirectory(vm: Runtime, address: bigint, descriptor: bigint): Task {
  const [path, setList] = [pathAt(vm, address), listSetter(vm, descriptor)];
  yield* onPath(vm, 'makeDirectory', path, 0o777);
  setList?.(path);
}

/** The name as the disk has it: in its own case, and long. */
function* trueName(vm: Runtime, path: string, { status }: FileData): Task<string> {
  if (!isLink(status)) return nameOf((yield* attempting(onPath(vm, 'realPath', path))) ?? path);
  return (yield* onPath(vm, 'list', parentOf(path))).find((name) => isSameName(name, nameOf(path))) ?? nameOf(path);
}

/** The library looks for one name, or for `*`. */
function* findFirst(vm: Runtime, address: bigint, object: ObjectReference): Task {
  const result = vm.handle(object);
  const path = pathAt(vm, address);
  const search = new Search();
  let [name, attributes]: [string, number] = ['.', Attribute.Directory];
  if (nameOf(path) === '*') {
    search.folder = parentOf(path);
    if (!isDirectory(yield* existing(vm, search.folder, true))) {
      yield* throwWindowsException(vm, Win32Error.NotADirectory);
    }
    search.names = (yield* onPath(vm, 'list', search.folder)).reverse();
  } else {
    const data = yield* dataOf(vm, path, false);
    [name, attributes] = [yield* trueName(vm, path, data), data.attributes];
  }
  setFields(vm, result.object, { handle: vm.state(Handles).add(search), name, attributes });
}

/** For a file that the system keeps to itself, of which Node can tell no more than its name. */
function unknownFile(): FileData {
  const times = { atimeNs: 0n, mtimeNs: 0n, ctimeNs: 0n, birthtimeNs: 0n };
  const status = { mode: 0n, size: 0n, dev: 0n, ino: 0n, rdev: 0n, nlink: 1n, uid: 0n, gid: 0n, ...times };
  return { status, attributes: Attribute.System };
}

function* findNext(vm: Runtime, handle: bigint, address: bigint): Task<ObjectReference> {
  const { folder, names } = objectAt(vm, handle, Search);
  for (let name; (name = names.pop()) !== undefined;) {
    try {
      putFindData(vm, address, yield* dataOf(vm, childOf(folder, name), false));
    } catch (error) {
      if (codeOf(error) === 'ENOENT') continue;
      putFindData(vm, address, unknownFile());
    }
    return vm.strings.create(name);
  }
  return 0;
}

function* readReparsePoint(vm: Runtime, handle: bigint, address: bigint, size: number): Task {
  const { path } = objectAt(vm, handle, PathHandle);
  if (!isLink(yield* existing(vm, path, false))) yield* throwWindowsException(vm, Win32Error.NotAReparsePoint);
  const target = yield* onPath(vm, 'readLink', path);
  if (2 * target.length + 20 > size) throw new SystemError('ENAMETOOLONG');
  putReparseData(viewAt(vm, address, size), target.replace(/(?<=[^:\\])\\$/, ''));
}

/** Node has no call for hiding a file, which Git's clients and others do. The system has a program for it. */
function* setAttributes(vm: Runtime, address: bigint, attributes: number): Task {
  const path = pathAt(vm, address);
  yield* setReadOnly(vm, path, (attributes & Attribute.ReadOnly) !== 0);
  const args = [attributes & Attribute.Hidden ? '+H' : [], attributes & Attribute.System ? '+S' : []].flat();
  if (args.length === 0) return;
  const host = vm.provided(Host);
  const environment = host.environment();
  const program = `${systemFolder(environment)}\\attrib.exe`;
  const streams = ['null', 'null', 'null'] as const;
  const command = { program, args: [...args, path], environment, directory: undefined, streams };
  const { exited } = yield* awaiting(host.processes().spawn(command));
  if ((yield* awaiting(exited)) !== 0) throw new SystemError('EACCES');
}

/** -1 leaves a time as it is. So does Node the time of creation. */
function* setFileTime(vm: Runtime, handle: bigint, _created: bigint, accessed: bigint, modified: bigint): Task {
  const { path, followsLinks } = objectAt(vm, handle, PathHandle);
  const { atimeNs, mtimeNs } = yield* existing(vm, path, followsLinks);
  const timeOf = (time: bigint, present: bigint): bigint => (time === -1n ? present : fromFileTime(time));
  yield* onPath(vm, 'setTimes', path, timeOf(accessed, atimeNs), timeOf(modified, mtimeNs), followsLinks);
}

function* createSymbolicLink(vm: Runtime, link: bigint, target: bigint): Task {
  try {
    yield* onPath(vm, 'symbolicLink', readWideString(vm, target), pathAt(vm, link));
  } catch (error) {
    if (codeOf(error) !== 'EPERM') throw error;
    yield* throwWindowsException(vm, Win32Error.PrivilegeNotHeld);
  }
}

function* getVolumeInformation(vm: Runtime, root: bigint, object: ObjectReference): Task {
  const result = vm.handle(object);
  const volumeSerialNumber = Number(BigInt.asIntN(32, (yield* existing(vm, pathAt(vm, root), true)).dev));
  const names = { fileSystemName: 'unknown', volumeName: '' };
  setFields(vm, result.object, { ...names, volumeSerialNumber, flags: CASE_PRESERVED_NAMES });
}

function* getDriveType(vm: Runtime, address: bigint): Task<number> {
  const root = pathAt(vm, address);
  if (!(yield* attempting(onPath(vm, 'status', root, true)))) return Drive.NoRoot;
  return root.includes(':') ? Drive.Fixed : Drive.Remote;
}

function* getFreeSpace(vm: Runtime, root: bigint, object: ObjectReference): Task {
  const result = vm.handle(object);
  const { blockSize, blocks, free, usable } = yield* onPath(vm, 'space', pathAt(vm, root));
  setFields(vm, result.object, {
    freeBytesAvailable: usable * blockSize,
    totalNumberOfBytes: blocks * blockSize,
    totalNumberOfFreeBytes: free * blockSize,
    bytesPerSector: SECTOR_SIZE,
  });
}

function closeHandle(vm: Runtime, handle: bigint): void {
  vm.state(Handles).remove(handle).close();
}

/** A host has no named streams. */
const UNSUPPORTED = { callsJava: (vm: Runtime): Task<never> => throwWindowsException(vm, Win32Error.NotSupported) };

export const nativeDispatcherMethods = [
  libraryClass(
    'sun/nio/fs/WindowsNativeDispatcher',
    {
      'static initIDs()V': NOTHING_TO_DO,
      'static FormatMessage(I)Ljava/lang/String;': {
        allocates: (vm, error) => vm.strings.create(describeWin32Error(error)),
      },
      'static CreateFile0(JIIJII)J': {
        blocks: (vm, path, _access, _sharing, _security, _disposition, flags) =>
          createFile(vm, pathAt(vm, path), flags),
      },
      'static CloseHandle|FindClose(J)V': { callsJava: closeHandle },
      'static DeleteFile0|RemoveDirectory0(J)V': { blocks: (vm, path) => remove(vm, pathAt(vm, path)) },
      'static CreateDirectory0(JJ)V': { blocks: createDirectory },
      'static CopyFileEx0(JJIJ)V': {
        blocks: (vm, from, to, flags, cancel) =>
          copyFile(vm, pathAt(vm, from), pathAt(vm, to), (flags & COPY_SYMLINK) !== 0, cancel),
      },
      'static MoveFileEx0(JJI)V': {
        blocks: (vm, from, to, flags) =>
          move(vm, pathAt(vm, from), pathAt(vm, to), {
            replaces: (flags & Move.Replace) !== 0,
            copies: (flags & Move.Copy) !== 0,
          }),
      },

      'static FindFirstFile0(JLsun/nio/fs/WindowsNativeDispatcher$FirstFile;)V': { blocks: findFirst },
      'static FindFirstFile1(JJ)J': {
        *blocks(vm, path, into) {
          putFindData(vm, into, yield* dataOf(vm, pathAt(vm, path), false));
          return vm.state(Handles).add(new Search());
        },
      },
      'static FindNextFile0(JJ)Ljava/lang/String;': { blocks: findNext },

      'static GetFileAttributes0(J)I': {
        *blocks(vm, path) {
          return (yield* dataOf(vm, pathAt(vm, path), false)).attributes;
        },
      },
      'static GetFileAttributesEx0(JJ)V': {
        *blocks(vm, path, into) {
          putAttributeData(vm, into, yield* dataOf(vm, pathAt(vm, path), false));
        },
      },
      'static GetFileInformationByHandle0(JJ)V': {
        *blocks(vm, handle, into) {
          const { path, followsLinks } = objectAt(vm, handle, PathHandle);
          putFileInformation(vm, into, yield* dataOf(vm, path, followsLinks));
        },
      },
      'static SetFileAttributes0(JI)V': { blocks: setAttributes },
      'static SetFileTime0(JJJJ)V': { blocks: setFileTime },

      'static CreateHardLink0(JJ)V': { blocks: (vm, link, to) => onPath(vm, 'link', pathAt(vm, to), pathAt(vm, link)) },
      'static CreateSymbolicLink0(JJI)V': { blocks: createSymbolicLink },
      'static DeviceIoControlGetReparsePoint(JJI)V': { blocks: readReparsePoint },
      'static GetFullPathName0(J)Ljava/lang/String;': {
        callsJava: (vm, path) => vm.strings.create(fullPathOf(vm, readWideString(vm, path))),
      },
      'static GetFinalPathNameByHandle(J)Ljava/lang/String;': {
        *blocks(vm, handle) {
          return vm.strings.create(yield* onPath(vm, 'realPath', objectAt(vm, handle, PathHandle).path));
        },
      },

      'static GetLogicalDrives()I': { reads: logicalDrives },
      'static GetDriveType0(J)I': { blocks: getDriveType },
      'static GetVolumePathName0(J)Ljava/lang/String;': {
        allocates: (vm, path) => vm.strings.create(rootOf(readWideString(vm, path))),
      },
      'static GetVolumeInformation0(JLsun/nio/fs/WindowsNativeDispatcher$VolumeInformation;)V': {
        blocks: getVolumeInformation,
      },
      'static GetDiskFreeSpace0|GetDiskFreeSpaceEx0(JLsun/nio/fs/WindowsNativeDispatcher$DiskFreeSpace;)V': {
        blocks: getFreeSpace,
      },

      'static FindFirstStream0(JLsun/nio/fs/WindowsNativeDispatcher$FirstStream;)V': UNSUPPORTED,
    },
    failing(asWindowsException),
  ),
  libraryClass('sun/nio/fs/WindowsFileSystemProvider', {
    'static hasDesiredAccess(Lsun/nio/fs/WindowsPath;I)Z': {
      reason: 'a host cannot hold a list against its rights, so a file need only be there',
      *callsJava(vm, path) {
        const finalPath = vm.classes
          .boot('sun/nio/fs/WindowsLinkSupport')
          .declaredMethod('getFinalPath', '(Lsun/nio/fs/WindowsPath;Z)Ljava/lang/String;');
        const kept = vm.handle(path);
        yield* vm.initialize(vm.classes.boot('sun/nio/fs/WindowsLinkSupport'));
        return (yield* vm.call(finalPath as NonNullable<typeof finalPath>, kept.object, true)) !== 0;
      },
    },
  }),
  libraryClass('sun/nio/fs/WindowsFileCopy', {
    'static copySecurityAttributes(Lsun/nio/fs/WindowsPath;Lsun/nio/fs/WindowsPath;Z)V': {
      reason: 'a host need not have access control lists, and the library goes on when they cannot be copied',
      ...NOTHING_TO_DO,
    },
  }),
  libraryClass('sun/nio/fs/RegistryFileTypeDetector', {
    // The library then goes by its own table of extensions.
    'static queryStringValue(JJ)Ljava/lang/String;': { pure: () => 0 },
  }),
];
