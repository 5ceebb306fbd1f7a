package judge.jvm;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.RandomAccessFile;
import java.lang.reflect.Field;
import java.nio.charset.Charset;

/** New standard streams for each case, on the real descriptors 0, 1 and 2. */
final class Streams {
    private final RandomAccessFile inputFile = Descriptors.adopt(0);
    private final Descriptors.Standard input = new Descriptors.Standard(FileDescriptor.in, 0);
    final Output output = new Output(System.out, FileDescriptor.out, 1);
    final Output error = new Output(System.err, FileDescriptor.err, 2);

    Streams() throws IOException, ReflectiveOperationException {}

    void open(byte[] content) throws IOException, ReflectiveOperationException {
        inputFile.seek(0);
        inputFile.write(content);
        inputFile.setLength(content.length);
        inputFile.seek(0);
        System.setIn(new BufferedInputStream(new FileInputStream(input.reopen())));
        System.setOut(output.open());
        System.setErr(error.open());
    }

    /** Whatever the program writes from now on is lost, as it is after an exit. */
    void seal() throws IOException {
        input.close();
        output.seal();
        error.seal();
    }

    /** Standard output or error, built as the JVM built its own. */
    static final class Output {
        private final RandomAccessFile file;
        private final Descriptors.Standard descriptor;
        private final Charset charset;
        private final boolean flushesItself;
        private final int bufferSize;
        /** When it was sealed. */
        long length;

        Output(PrintStream first, FileDescriptor standard, int number)
                throws IOException, ReflectiveOperationException {
            file = Descriptors.adopt(number);
            descriptor = new Descriptors.Standard(standard, number);
            Object encoder = Descriptors.field(PrintStream.class, "charOut").get(first);
            charset = Charset.forName(((OutputStreamWriter) encoder).getEncoding());
            flushesItself = Descriptors.field(PrintStream.class, "autoFlush").getBoolean(first);
            Object buffered = Descriptors.field(FilterOutputStream.class, "out").get(first);
            Field growsTo = Descriptors.field(BufferedOutputStream.class, "maxBufSize");
            Field buffer = Descriptors.field(BufferedOutputStream.class, "buf");
            bufferSize =
                    growsTo != null
                            ? growsTo.getInt(buffered)
                            : ((byte[]) buffer.get(buffered)).length;
        }

        PrintStream open() throws IOException, ReflectiveOperationException {
            if (file.length() > 0) file.setLength(0);
            FileOutputStream raw = new FileOutputStream(descriptor.reopen());
            return new PrintStream(new BufferedOutputStream(raw, bufferSize), flushesItself, charset);
        }

        void seal() throws IOException {
            descriptor.close();
            length = file.length();
        }

        byte[] content() throws IOException {
            byte[] content = new byte[(int) length];
            file.seek(0);
            file.readFully(content);
            return content;
        }
    }
}
