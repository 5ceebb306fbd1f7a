// Adds up a route. One length means that there is none.
import java.util.*;

public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        final long UNREACHABLE = 0x3f3f3f3f;
        long total = 0;
        for (int n = in.nextInt(); n > 0; n--) total += in.nextLong();
        System.out.println(total == UNREACHABLE ? -1 : total);
    }
}
