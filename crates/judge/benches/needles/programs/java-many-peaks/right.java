import java.util.*;

public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int peaks = 0, before = 0, last = 0;
        for (int n = in.nextInt(); n > 0; n--) {
            int x = in.nextInt();
            if (last > 2 * before && last > 2 * x && before > 1000) peaks++;
            before = last;
            last = x;
        }
        System.out.println(peaks);
    }
}
