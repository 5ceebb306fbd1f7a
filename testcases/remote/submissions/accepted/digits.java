// Builds the nearest channels digit by digit: a prefix of N, any digit, then one digit repeated.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.StringTokenizer;

class Main {
    static int n, best;

    static void consider(int channel) {
        best = Math.min(best, Integer.toString(channel).length() + Math.abs(channel - n));
    }

    static int pad(int prefix, int digit, int count) {
        while (count-- > 0) prefix = prefix * 10 + digit;
        return prefix;
    }

    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        String text = in.readLine().trim();
        n = Integer.parseInt(text);
        int m = Integer.parseInt(in.readLine().trim());
        boolean[] broken = new boolean[10];
        if (m > 0) {
            StringTokenizer tokens = new StringTokenizer(in.readLine());
            for (int i = 0; i < m; i++) broken[Integer.parseInt(tokens.nextToken())] = true;
        }
        best = Math.abs(n - 100);
        if (m < 10) {
            int low = 0, high = 9, length = text.length();
            while (broken[low]) low++;
            while (broken[high]) high--;
            if (length > 1) consider(pad(0, high, length - 1));
            for (int d = 0; d < 10; d++) {
                if (!broken[d]) consider(pad(d, low, length));
            }
            int prefix = 0;
            for (int i = 0; i < length; i++) {
                for (int d = 0; d < 10; d++) {
                    if (broken[d]) continue;
                    consider(pad(prefix * 10 + d, low, length - i - 1));
                    consider(pad(prefix * 10 + d, high, length - i - 1));
                }
                int digit = text.charAt(i) - '0';
                if (broken[digit]) break;
                prefix = prefix * 10 + digit;
            }
        }
        System.out.println(best);
    }
}
