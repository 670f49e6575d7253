package tazza.junit;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import org.junit.jupiter.engine.JupiterTestEngine;
import org.junit.platform.engine.ConfigurationParameters;
import org.junit.platform.engine.EngineDiscoveryRequest;
import org.junit.platform.engine.EngineExecutionListener;
import org.junit.platform.engine.ExecutionRequest;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestEngine;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.discovery.DiscoverySelectors;

/** Does the launcher's part. The interfaces differ from one release to the next, so proxies implement them. */
@SuppressWarnings({"deprecation", "removal"})
final class OnEngine implements Report.Driver {
    @Override
    public void run(List<Class<?>> classes, Report report) {
        var selectors = classes.stream().map(type -> DiscoverySelectors.selectClass(type)).toList();
        var parameters = implement(ConfigurationParameters.class, (name, args) -> switch (name) {
            case "get", "getBoolean" -> Optional.empty();
            case "keySet" -> Set.of();
            case "size" -> 0;
            default -> null;
        });
        var request = implement(EngineDiscoveryRequest.class, (name, args) -> switch (name) {
            case "getSelectorsByType" -> selectors.stream().filter(((Class<?>) args[0])::isInstance).toList();
            case "getFiltersByType" -> List.of();
            case "getConfigurationParameters" -> parameters;
            default -> null;
        });
        var listener = implement(EngineExecutionListener.class, (name, args) -> {
            if (args != null && args[0] instanceof TestDescriptor test) {
                if (name.equals("executionSkipped")) report.skip(nameOf(test), (String) args[1]);
                if (name.equals("executionFinished")) Outcomes.tell(report, nameOf(test), test.isTest(), (TestExecutionResult) args[1]);
            }
            return null;
        });
        try {
            TestEngine engine = new JupiterTestEngine();
            TestDescriptor root = engine.discover(request, UniqueId.forEngine(Outcomes.ENGINE));
            root.accept(TestDescriptor::prune);
            engine.execute(new ExecutionRequest(root, listener, parameters));
        } catch (RuntimeException | LinkageError problem) {
            report.fail("This release of JUnit needs its jar junit-platform-launcher too", problem);
        }
    }

    private static String nameOf(TestDescriptor test) {
        return test.getParent().filter(it -> !it.isRoot()).map(it -> nameOf(it) + " > ").orElse("") + test.getDisplayName();
    }

    /** Where `answer` gives null, a default method does its own work. */
    private static <T> T implement(Class<T> type, BiFunction<String, Object[], Object> answer) {
        InvocationHandler handler = (Object proxy, Method method, Object[] args) -> {
            Object value = answer.apply(method.getName(), args);
            return value == null && method.isDefault() ? InvocationHandler.invokeDefault(proxy, method, args) : value;
        };
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
