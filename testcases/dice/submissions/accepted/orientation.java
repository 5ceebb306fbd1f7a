// The faces keep their numbers 0 to 5, opposite faces adding up to 5; only the orientation changes.
import java.util.Scanner;

class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int n = in.nextInt(), m = in.nextInt(), x = in.nextInt(), y = in.nextInt(), k = in.nextInt();
        int[][] map = new int[n][m];
        for (int[] row : map) {
            for (int j = 0; j < m; j++) row[j] = in.nextInt();
        }
        int[] face = new int[6];
        int top = 0, north = 1, east = 2;
        StringBuilder out = new StringBuilder();
        while (k-- > 0) {
            int move = in.nextInt(), oldTop = top;
            if (move == 1 && y + 1 < m) {
                y++;
                top = 5 - east;
                east = oldTop;
            } else if (move == 2 && y > 0) {
                y--;
                top = east;
                east = 5 - oldTop;
            } else if (move == 3 && x > 0) {
                x--;
                top = 5 - north;
                north = oldTop;
            } else if (move == 4 && x + 1 < n) {
                x++;
                top = north;
                north = 5 - oldTop;
            } else {
                continue;
            }
            if (map[x][y] == 0) {
                map[x][y] = face[5 - top];
            } else {
                face[5 - top] = map[x][y];
                map[x][y] = 0;
            }
            out.append(face[top]).append('\n');
        }
        System.out.print(out);
    }
}
