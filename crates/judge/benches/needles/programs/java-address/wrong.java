// Checks an address, and takes a scheme anywhere in it for one at its start.
import java.util.*;

public class Main {
    public static void main(String[] args) {
        String s = new Scanner(System.in).nextLine();
        System.out.println(s.contains("https://") && s.endsWith(".org") ? "YES" : "NO");
    }
}
