import java.math.BigInteger;
import java.util.Random;
import java.util.function.LongSupplier;

/** The arithmetic of public keys: powers modulo numbers of 1,024 and 2,048 bits. */
public class Keys implements LongSupplier {
    @Override
    public long getAsLong() {
        Random random = new Random(1);
        long sum = 0;
        for (int bits : new int[] {1024, 1024, 1024, 2048}) {
            BigInteger modulus = new BigInteger(bits, random).setBit(0);
            sum += new BigInteger(bits, random).modPow(new BigInteger(bits, random), modulus).longValue();
        }
        return sum;
    }
}
