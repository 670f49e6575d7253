import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What the VM itself knows of modules, packages and loaders. */
public class ModuleLayers {
    static void define(ClassLoader loader, String name, String packageName) {
        ModuleDescriptor descriptor = ModuleDescriptor.newModule(name).exports(packageName).build();
        ModuleReference reference = new ModuleReference(descriptor, null) {
            @Override public ModuleReader open() { throw new UnsupportedOperationException(); }
        };
        ModuleFinder finder = new ModuleFinder() {
            @Override public Optional<ModuleReference> find(String wanted) { return Optional.of(reference).filter(r -> wanted.equals(name)); }
            @Override public Set<ModuleReference> findAll() { return Set.of(reference); }
        };
        ModuleLayer boot = ModuleLayer.boot();
        try {
            var configuration = boot.configuration().resolve(finder, ModuleFinder.of(), Set.of(name));
            System.out.println(boot.defineModules(configuration, any -> loader).modules());
        } catch (LayerInstantiationException e) {
            System.out.println(e.toString().replaceAll("@\\w+", ""));
        }
    }

    static class Loader extends ClassLoader { }

    public static void main(String[] args) throws Exception {
        Loader loader = new Loader();
        define(loader, "first", "a.b");
        define(loader, "first", "a.c");
        define(loader, "second", "a.b");
        define(loader, "third", "java.mine");
        define(new Loader(), "first", "a.b");

        for (Class<?> type : List.of(Object.class, int.class, int[][].class, String[].class, java.sql.Date.class,
                java.util.logging.Level.class, ModuleLayers[].class)) {
            ClassLoader definer = type.getClassLoader();
            System.out.println(type.getName() + " " + type.getModule().getName() + " " + type.getPackage() + " "
                    + (definer == null ? null : definer.getName()));
        }
        for (String name : List.of("java.lang.String", "java/lang/String", "[I", "[[Ljava.lang.String;", "[V", "int", "",
                "[Lmissing.Type;", "Ljava.lang.String;", "java.sql.Date", "a..b", "[")) {
            for (ClassLoader from : new ClassLoader[] {null, loader}) {
                try {
                    System.out.println(Class.forName(name, false, from));
                } catch (ClassNotFoundException e) {
                    System.out.println(e);
                }
            }
        }
        try {
            System.loadLibrary("no such library");
        } catch (UnsatisfiedLinkError e) {
            System.out.println(e.toString().replace(System.getProperty("java.library.path"), ""));
        }
    }
}
