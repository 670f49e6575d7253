// test: {"maxJdk": 21, "flags": ["-Djava.security.manager=allow"], "modes": ["default"]}
import java.security.AccessControlContext;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.Arrays;
import java.util.PropertyPermission;

/** Up to JDK 21, access control asks the VM for the protection domains on the stack. */
@SuppressWarnings("removal")
public class Privileges {
    static class Callers extends SecurityManager {
        String list() { return Arrays.toString(getClassContext()); }
    }

    static void check(AccessControlContext context, String property) {
        try {
            context.checkPermission(new PropertyPermission(property, "read"));
            System.out.println(property + " may be read");
        } catch (SecurityException e) {
            System.out.println(e.getMessage());
        }
    }

    public static void main(String[] args) throws Exception {
        System.out.println(new Callers().list());
        check(AccessController.getContext(), "java.version");
        check(AccessController.getContext(), "user.home");
        check(AccessController.doPrivileged((PrivilegedAction<AccessControlContext>) AccessController::getContext), "user.home");
        System.out.println(Privileges.class.getProtectionDomain().getClassLoader().getName() + " " + Privileges.class.getSigners());
    }
}
