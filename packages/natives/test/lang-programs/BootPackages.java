// test: {"modes": ["default"]}
import java.lang.reflect.Proxy;
import java.util.Arrays;

/** A class that the boot loader was given, not one that it found, adds no package to the list. */
public class BootPackages {
    public static void main(String[] args) {
        Object proxy = Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (self, method, arguments) -> null);
        var names = Arrays.stream(Package.getPackages()).map(Package::getName).toList();
        System.out.println(names.contains("java.lang") + " " + names.contains(proxy.getClass().getPackageName()));
    }
}
