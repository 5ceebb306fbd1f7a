import java.util.*;

public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        Set<String> seen = new HashSet<>();
        for (int n = in.nextInt(); n > 0; n--) seen.add(in.next());
        System.out.println(seen.size());
    }
}
