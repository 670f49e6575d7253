public class Graph {
    static Node first;

    public static void main(String[] args) {
        int[] scores = {7, 9};
        Node ada = new Node("Ada", scores);
        Node bob = new Node("Bob", scores);
        ada.next = bob;
        bob.next = ada;
        first = ada;
        scores[0]++;
        ada.next = null;
        bob = null;
        System.out.println(first.scores[0]);
    }
}

class Node {
    String name;
    int[] scores;
    Node next;

    Node(String name, int[] scores) {
        this.name = name;
        this.scores = scores;
    }
}
