import java.util.*;

public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int a = in.nextInt(), b = in.nextInt();
        long c = in.nextLong();
        System.out.println((long) a * b == c && c > Integer.MAX_VALUE ? "YES" : "NO");
    }
}
