package tazza.junit;

import java.util.List;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

final class OnLauncher implements Report.Driver {
    @Override
    public void run(List<Class<?>> classes, Report report) {
        var request = LauncherDiscoveryRequestBuilder.request()
                .selectors(classes.stream().map(type -> DiscoverySelectors.selectClass(type)).toList())
                .filters(EngineFilter.includeEngines(Outcomes.ENGINE))
                .build();
        LauncherFactory.create().execute(request, new TestExecutionListener() {
            private TestPlan plan;

            @Override
            public void testPlanExecutionStarted(TestPlan started) {
                plan = started;
            }

            @Override
            public void executionSkipped(TestIdentifier test, String reason) {
                report.skip(nameOf(test), reason);
            }

            @Override
            public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                Outcomes.tell(report, nameOf(test), test.isTest(), result);
            }

            private String nameOf(TestIdentifier test) {
                var parent = plan.getParent(test).filter(it -> it.getParentId().isPresent());
                return parent.map(it -> nameOf(it) + " > ").orElse("") + test.getDisplayName();
            }
        });
    }
}
