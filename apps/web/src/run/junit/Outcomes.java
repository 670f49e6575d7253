package tazza.junit;

import org.junit.platform.engine.TestExecutionResult;

/** The results of JUnit's platform. */
final class Outcomes {
    static final String ENGINE = "junit-jupiter";

    /** A class or a factory counts only if it goes wrong. */
    static void tell(Report report, String name, boolean isTest, TestExecutionResult result) {
        Throwable problem = result.getThrowable().orElse(null);
        switch (result.getStatus()) {
            case FAILED -> report.fail(name, problem);
            case ABORTED -> report.skip(name, problem == null ? null : problem.getMessage());
            case SUCCESSFUL -> {
                if (isTest) report.pass(name);
            }
        }
    }
}
