// Breadth-first search that packs each route into a long: a leading 1, then two bits a command.
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.StreamTokenizer;
import java.io.InputStreamReader;
import java.util.Arrays;

class Main {
    public static void main(String[] args) throws IOException {
        StreamTokenizer in = new StreamTokenizer(new InputStreamReader(new BufferedInputStream(System.in)));
        int[][] next = new int[10000][];
        for (int v = 0; v < 10000; v++) {
            next[v] = new int[] {v * 2 % 10000, (v + 9999) % 10000, v % 1000 * 10 + v / 1000, v % 10 * 1000 + v / 10};
        }
        long[] route = new long[10000];
        int[] queue = new int[10000];
        StringBuilder out = new StringBuilder();
        for (int t = read(in); t > 0; t--) {
            int a = read(in), b = read(in);
            Arrays.fill(route, 0);
            route[a] = 1;
            int head = 0, tail = 0;
            queue[tail++] = a;
            while (route[b] == 0) {
                int v = queue[head++];
                for (int i = 0; i < 4; i++) {
                    int w = next[v][i];
                    if (route[w] != 0) continue;
                    route[w] = route[v] * 4 + i;
                    queue[tail++] = w;
                }
            }
            StringBuilder line = new StringBuilder();
            for (long rest = route[b]; rest > 1; rest /= 4) line.append("DSLR".charAt((int) (rest % 4)));
            out.append(line.reverse()).append('\n');
        }
        System.out.print(out);
    }

    static int read(StreamTokenizer in) throws IOException {
        in.nextToken();
        return (int) in.nval;
    }
}
