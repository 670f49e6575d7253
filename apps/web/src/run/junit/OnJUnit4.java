package tazza.junit;

import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.Ignore;
import org.junit.Test;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.RunWith;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

final class OnJUnit4 implements Report.Driver {
    @Override
    public void run(List<Class<?>> classes, Report report) {
        Set<Description> reported = new HashSet<>();
        JUnitCore core = new JUnitCore();
        core.addListener(new RunListener() {
            @Override
            public void testFailure(Failure failure) {
                reported.add(failure.getDescription());
                report.fail(nameOf(failure.getDescription()), failure.getException());
            }

            @Override
            public void testAssumptionFailure(Failure failure) {
                reported.add(failure.getDescription());
                report.skip(nameOf(failure.getDescription()), failure.getMessage());
            }

            @Override
            public void testIgnored(Description test) {
                Ignore ignore = test.getAnnotation(Ignore.class);
                report.skip(nameOf(test), ignore == null ? null : ignore.value());
            }

            @Override
            public void testFinished(Description test) {
                if (!reported.remove(test)) report.pass(nameOf(test));
            }
        });
        core.run(classes.stream().filter(OnJUnit4::hasTests).toArray(Class<?>[]::new));
    }

    /** JUnit takes a class that has none for a failure. A nested class is left to the runner of the one around it. */
    private static boolean hasTests(Class<?> type) {
        Class<?> outer = type.getEnclosingClass();
        if (Modifier.isAbstract(type.getModifiers()) || outer != null && outer.isAnnotationPresent(RunWith.class)) return false;
        if (type.isAnnotationPresent(RunWith.class) || junit.framework.TestCase.class.isAssignableFrom(type)) return true;
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            if (Arrays.stream(owner.getDeclaredMethods()).anyMatch(method -> method.isAnnotationPresent(Test.class))) return true;
        }
        return false;
    }

    private static String nameOf(Description test) {
        String type = test.getClassName().substring(test.getClassName().lastIndexOf('.') + 1);
        return test.getMethodName() == null ? type : type + " > " + test.getMethodName();
    }
}
