import java.nio.file.Path;
import jdk.jfr.*;

/** The other programs in one VM, since a recorder takes seconds to start. It leaves exit.jfr as it ends. */
public class Everything {
    public static void main(String[] args) throws Exception {
        if (FlightRecorder.isInitialized()) {
            for (Recording started : FlightRecorder.getFlightRecorder().getRecordings()) {
                System.out.println(started.getName() + " " + started.getState() + " " + started.getMaxSize());
                started.close();
            }
        }
        OwnEvents.main(args);
        VmEvents.main(args);
        if (Runtime.version().feature() >= 21) VirtualEvents.main(args);
        Commands.main(args);
        Recording last = new Recording();
        last.setDestination(Path.of("exit.jfr"));
        last.setDumpOnExit(true);
        last.start();
        OwnEvents.late("at the end");
    }
}
