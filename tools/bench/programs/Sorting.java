import java.util.*;
import java.util.function.LongSupplier;

/** Comparators, trees and heaps of the class library. */
public class Sorting implements LongSupplier {
    record Person(String name, int age) {}

    final List<Person> people = new ArrayList<>();
    final int[] numbers = new Random(1).ints(100_000).toArray();

    public Sorting() {
        for (int i = 0; i < 20_000; i++) people.add(new Person("name" + Integer.toHexString(numbers[i]), i % 90));
    }

    public long getAsLong() {
        List<Person> sorted = new ArrayList<>(people);
        sorted.sort(Comparator.comparingInt(Person::age).thenComparing(Person::name));
        TreeMap<String, Person> byName = new TreeMap<>();
        PriorityQueue<Person> queue = new PriorityQueue<>(Comparator.comparing(Person::name).reversed());
        Set<Person> distinct = new HashSet<>();
        for (Person person : sorted) {
            byName.put(person.name, person);
            distinct.add(person);
            queue.add(person);
            if (queue.size() > 500) queue.poll();
        }
        int[] copy = numbers.clone();
        Arrays.sort(copy);
        return byName.firstKey().hashCode() + queue.peek().age + distinct.size() + Arrays.hashCode(copy);
    }
}
