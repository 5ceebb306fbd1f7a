import java.util.*;
import java.io.File; // dead
class my_spare { int my_z; int my_twice() { return 2 * my_z; } } // dead
class my_words {
    private final Map<String, Integer> my_counts = new TreeMap<>();
    private int my_junk = 4; // dead

    void my_record(String my_line) {
        for (String my_word : my_line.toLowerCase().split("[^a-z]+")) {
            int my_idle = 3; my_idle++; // dead
            if (my_word.isEmpty()) continue;
            this.my_counts.merge(my_word, 1, (my_a, my_b) -> my_a + my_b);
        }
    }

    static void my_unused() { System.out.println("never"); } // dead

    List<String> my_commonest(int my_most) {
        List<String> my_all = new ArrayList<>(my_counts.keySet());
        my_all.sort((my_a, my_b) -> my_counts.get(my_b) - my_counts.get(my_a));
        if (1 > 2) { my_all.clear(); } // dead
        while (my_all.size() > my_most) my_all.remove(my_all.size() - 1);
        return my_all;
    }

    public static void main(String[] my_args) {
        Scanner my_in = new Scanner(System.in);
        int my_most = Integer.parseInt(my_in.nextLine().trim());
        my_words my_table = new my_words();
        while (my_in.hasNextLine()) my_table.my_record(my_in.nextLine());
        StringBuilder my_text = new StringBuilder();
        for (String my_word : my_table.my_commonest(my_most)) {
            my_text.append(my_word).append(' ').append(my_table.my_counts.get(my_word)).append('\n');
        }
        System.out.print(my_text);
    }

}
