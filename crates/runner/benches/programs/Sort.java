import java.util.*;

public class Sort {
    public static void main(String[] args) {
        List<Integer> numbers = new ArrayList<>();
        for (Scanner in = new Scanner(System.in); in.hasNextInt(); ) numbers.add(in.nextInt());
        Collections.sort(numbers);
        for (int number : numbers) System.out.println(number);
    }
}
