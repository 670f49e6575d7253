import java.util.function.LongSupplier;

/** A switch-dispatched virtual machine that runs the Collatz iteration. */
public class StackMachine implements LongSupplier {
    static final int PUSH = 0, LOAD = 1, STORE = 2, ADD = 3, MUL = 4, AND = 5, SHR = 6, JUMP_ZERO = 7, JUMP = 8, HALT = 9;
    final int[] code = {
        LOAD, 0, PUSH, -1, ADD, JUMP_ZERO, 43, LOAD, 1, PUSH, 1, ADD, STORE, 1,
        LOAD, 0, PUSH, 1, AND, JUMP_ZERO, 33, LOAD, 0, PUSH, 3, MUL, PUSH, 1, ADD, STORE, 0, JUMP, 0,
        LOAD, 0, PUSH, 1, SHR, STORE, 0, JUMP, 0, HALT, HALT,
    };

    long run(long start) {
        long[] stack = new long[8], variables = {start, 0};
        for (int pc = 0, top = 0; ; ) {
            switch (code[pc++]) {
                case PUSH -> stack[top++] = code[pc++];
                case LOAD -> stack[top++] = variables[code[pc++]];
                case STORE -> variables[code[pc++]] = stack[--top];
                case ADD -> stack[--top - 1] += stack[top];
                case MUL -> stack[--top - 1] *= stack[top];
                case AND -> stack[--top - 1] &= stack[top];
                case SHR -> stack[--top - 1] >>= stack[top];
                case JUMP_ZERO -> pc = stack[--top] == 0 ? code[pc] : pc + 1;
                case JUMP -> pc = code[pc];
                default -> { return variables[1]; }
            }
        }
    }

    public long getAsLong() {
        long steps = 0;
        for (int start = 1; start < 6000; start++) steps += run(start);
        return steps;
    }
}
