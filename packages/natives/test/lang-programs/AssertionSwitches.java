// test: {"flags": ["-ea", "-da:AssertionSwitches$Quiet", "-ea:java.util...", "-da:java.util.concurrent...", "-ea:java.util.concurrent.Phaser"], "modes": ["default"]}
import java.util.List;

/** Which classes get assertions, before and after a loader asks the VM for the command line's directives. */
public class AssertionSwitches {
    static class Quiet { }

    public static void main(String[] args) {
        for (int round = 0; round < 2; round++) {
            for (Class<?> type : List.of(AssertionSwitches.class, Quiet.class, String.class, List.class, java.util.zip.CRC32.class,
                    java.util.concurrent.Future.class, java.util.concurrent.Phaser.class, java.sql.Date.class)) {
                System.out.println(type.getName() + " " + type.desiredAssertionStatus());
            }
            AssertionSwitches.class.getClassLoader().setClassAssertionStatus("Unrelated", true);
        }
    }
}
