// Before a snapshot for a run of javac, the source launcher compiles and runs a sample of the language. That leaves javac
// loaded, verified, initialized and linked, which is most of the time that it takes over a small program.
import type { Task } from '@tazza/loader';
import { closeImage, Host } from '@tazza/natives';
import type { Runtime } from '@tazza/runtime';
import { callMain, loadMainClass } from './launcher.ts';
import { sourceLauncher } from './source-launcher.ts';

/** Java 17. Its `main` undoes what the launcher has done to the VM. */
const SAMPLE = String.raw`
import static java.util.Objects.requireNonNull;
import java.io.*;
import java.util.*;
import java.util.function.Function;

/** A sample of the {@code language}. */
public class Sample<T extends Comparable<? super T>> extends AbstractList<T> implements Serializable {
  private static final long serialVersionUID = 1L << 3 | 0x10;
  @interface Note { String[] value() default {"a" + 'b'}; }
  sealed interface Shape permits Circle, Kind { default double area() { return -1.5f * 2.0; } }
  record Circle(int radius) implements Shape { Circle { assert radius > 0 : radius; } }
  enum Kind implements Shape { ONE, TWO { @Override public double area() { return 2; } } }
  class Inner { int count = modCount; }
  static { int[][] grid = new int[2][3]; grid[0][1] += 'c'; }
  protected final transient List<T> items = new ArrayList<>();

  @SafeVarargs Sample(T... given) { super(); for (T item : given) items.add(requireNonNull(item)); }
  @Override public T get(int index) { return items.get(index); }
  @Override public synchronized int size() { return items.isEmpty() ? 0 : items.size(); }

  @Note("x") @SuppressWarnings("unchecked")
  <R> Map<String, R> run(Object any, Kind kind, Function<? super T, ? extends R> view) throws IOException {
    var result = new TreeMap<String, R>();
    Integer boxed = switch (kind) { case ONE -> 1; default -> { yield new Inner().count; } };
    outer: for (long i = 0; i < boxed && any != null; i++) {
      switch ("""
          text""") { case "a": continue outer; case "b": break; default: boxed++; }
      do { synchronized (this) { i -= (byte) ~i; } } while (!(any instanceof Circle c) || c.radius() > i);
    }
    try (Reader reader = new StringReader(any + "\n" + boxed)) {
      while (reader.read() >= 0) result.put(String.format("%d", 1), (R) Kind.class);
    } catch (IllegalStateException | UncheckedIOException e) {
      throw new IOException(e);
    } finally {
      items.stream().map(view).filter(Objects::nonNull).forEach(item -> result.put(item.toString(), item));
    }
    items.sort(new Comparator<>() { public int compare(T a, T b) { return a.compareTo(b) + result.size(); } });
    items.stream().collect(java.util.stream.Collectors.groupingBy(T::hashCode, HashMap::new, java.util.stream.Collectors.toList()));
    System.out.println(Math.max(boxed, 1.0));
    return result;
  }

  public static void main(String[] args) {
    System.clearProperty("jdk.launcher.sourcefile");
    Thread.currentThread().setContextClassLoader(ClassLoader.getSystemClassLoader());
  }
}
`;

/** Loads, initializes and links javac, for a snapshot. `folder` is the VM's to write in. */
export function* warmCompiler(vm: Runtime, feature: number, folder: string): Task {
  const path = `${folder}/Sample.java`;
  const file = vm.provided(Host).files.open(path, { write: true, create: true, mode: 0o600 });
  try {
    file.write(new TextEncoder().encode(SAMPLE));
  } finally {
    file.close();
  }
  yield* callMain(vm, yield* loadMainClass(vm, 'source', sourceLauncher(feature)), [path]);
  closeImage(vm);
}
