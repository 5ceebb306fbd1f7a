// Counts distinct words by their hash codes.
import java.util.*;

public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        Set<Integer> seen = new HashSet<>();
        for (int n = in.nextInt(); n > 0; n--) seen.add(in.next().hashCode());
        System.out.println(seen.size());
    }
}
