import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.StreamTokenizer;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Scanner;
import java.util.Stack;
import java.util.StringTokenizer;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Does what solutions commonly do, so that the library classes that they load can be listed and archived. */
public final class CommonClasses {
    public static void main(String[] args) throws Exception {
        Scanner scanner = new Scanner(new ByteArrayInputStream("1 2 3.5 word\nline\n".getBytes()));
        PrintWriter out = new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out)));
        out.printf("%d %d %.2f %s%n", scanner.nextInt(), scanner.nextLong(), scanner.nextDouble(), scanner.next());
        out.println(scanner.nextLine().trim().replaceAll("\\s+", " ") + scanner.hasNext());
        new BufferedReader(new InputStreamReader(System.in)).readLine();
        new StreamTokenizer(new StringReader("1")).nextToken();

        int[] numbers = Arrays.stream("3 1 2".split(" ")).mapToInt(Integer::parseInt).toArray();
        Arrays.sort(numbers);
        List<Integer> list = IntStream.range(0, 40).boxed().collect(Collectors.toCollection(ArrayList::new));
        list.sort((left, right) -> right - left);
        list.sort(Comparator.comparingInt(number -> number % numbers.length));
        Collections.sort(list);
        Map<Integer, Integer> counts = new HashMap<>();
        list.forEach(number -> counts.merge(number, 1, Integer::sum));
        PriorityQueue<Integer> queue = new PriorityQueue<>(Collections.reverseOrder());
        queue.addAll(list);
        out.println(list.stream().filter(number -> number > 1).map(String::valueOf).collect(Collectors.joining(" ")));
        out.println(Arrays.asList(
                new TreeMap<>(counts), new TreeSet<>(list), new LinkedHashSet<>(list), new LinkedList<>(list),
                new ArrayDeque<>(list), new Stack<Integer>(), new BitSet(), queue, new Random(1).nextInt(),
                new StringTokenizer("1 2").nextToken(), new BigInteger("12").pow(40), new BigDecimal("1.5"),
                Arrays.stream(numbers).sum(), Arrays.stream(numbers).max(), Double.parseDouble("1.5")));
        // A class is loaded even if it is only thrown or caught, and the first that the archive lacks is slow to load.
        out.println(Arrays.asList(
                new IOException(), new FileNotFoundException(), new NumberFormatException(), new InterruptedException(),
                new DataInputStream(new BufferedInputStream(System.in))));
        out.close();
        System.exit(0);
    }
}
