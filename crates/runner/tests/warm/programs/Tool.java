// Prints its arguments and its file "given", writes "notes/left" for some, and exits with a code.
import java.io.*;
public class Tool {
    public static void main(String[] arguments) throws IOException {
        System.out.println(String.join("\n", arguments));
        new FileInputStream("given").transferTo(System.out);
        int code = Integer.parseInt(arguments[0]);
        if (code % 3 != 0) new FileOutputStream("notes/left", true).write(code);
        System.exit(code);
    }
}
