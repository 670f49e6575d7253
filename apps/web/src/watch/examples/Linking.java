public class Linking {
    public static void main(String[] args) {
        Animal pet = new Dog();
        String sound = pet.sound();
        int legs = pet.legs;
        System.out.println(sound);
        if (legs > 4) System.err.println("never resolved");
    }
}

class Animal {
    static int born;
    int legs = 4;

    Animal() {
        born++;
    }

    String sound() {
        return "...";
    }
}

class Dog extends Animal {
    boolean isGood = true;

    @Override
    String sound() {
        return "Woof";
    }
}
