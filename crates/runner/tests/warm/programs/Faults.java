// Misbehaves as its input says, or else echoes it.
import java.util.*;
public class Faults {
    static int descend() { return descend() + 1; }
    public static void main(String[] arguments) throws Exception {
        String word = new Scanner(System.in).next();
        List<byte[]> kept = new ArrayList<>();
        if (word.equals("crash")) descend();
        if (word.equals("abort")) throw new IllegalStateException();
        if (word.equals("exit")) System.exit(3);
        while (word.equals("spin")) kept.clear();
        if (word.equals("sleep")) Thread.sleep(60000);
        if (word.equals("flood")) for (int i = 0; i < 1000; i++) System.out.print("twenty bytes of text\n".repeat(1000));
        if (word.equals("memory")) for (int i = 0; i < 400; i++) kept.add(new byte[1 << 20]);
        System.out.println(word);
    }
}
