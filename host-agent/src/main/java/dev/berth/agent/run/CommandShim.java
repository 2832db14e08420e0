package dev.berth.agent.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.DSYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The parent of one command. Only a parent learns an exit status, so this small process outlives the agent and writes
 * the status down: a job that ends while no agent runs is not run again. It needs only the JDK.
 */
final class CommandShim {
    /** Holds the shim's process id, once the command has started. */
    static final String PID = ".pid";

    /** Holds the command's exit status, once it has ended. */
    static final String EXIT = ".exit";

    private static final int CANNOT_RUN = 127;

    private CommandShim() {}

    /** What a shim reads from its standard input. If the agent dies before all is sent, nothing runs. */
    static void send(OutputStream to, Path folder, List<String> argv, Map<String, String> env, Path cwd)
            throws IOException {
        try (DataOutputStream out = new DataOutputStream(to)) {
            out.writeUTF(folder.toString());
            out.writeUTF(cwd.toString());
            send(out, argv);
            send(
                    out,
                    env.entrySet().stream()
                            .flatMap(it -> Stream.of(it.getKey(), it.getValue()))
                            .toList());
        }
    }

    private static void send(DataOutputStream out, List<String> texts) throws IOException {
        out.writeInt(texts.size());
        for (String text : texts) {
            byte[] bytes = text.getBytes(UTF_8);
            out.writeInt(bytes.length);
            out.write(bytes);
        }
    }

    private static List<String> receive(DataInputStream in) throws IOException {
        List<String> texts = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            byte[] bytes = new byte[in.readInt()];
            in.readFully(bytes);
            texts.add(new String(bytes, UTF_8));
        }
        return texts;
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        ProcessMarker mark = new ProcessMarker(Objects.requireNonNull(System.getenv(ProcessMarker.VARIABLE)));
        DataInputStream in = new DataInputStream(System.in);
        Path folder = Path.of(in.readUTF());
        File cwd = new File(in.readUTF());
        ProcessBuilder builder = new ProcessBuilder(receive(in)).directory(cwd);
        List<String> env = receive(in);
        for (int i = 0; i < env.size(); i += 2) {
            builder.environment().put(env.get(i), env.get(i + 1));
        }
        Process command;
        try {
            command = builder.inheritIO().redirectInput(new File("/dev/null")).start();
        } catch (IOException e) {
            System.err.println("berth: " + e.getMessage());
            write(folder.resolve(mark.token() + EXIT), CANNOT_RUN);
            return;
        }
        try {
            write(folder.resolve(mark.token() + PID), ProcessHandle.current().pid());
            write(folder.resolve(mark.token() + EXIT), command.waitFor());
        } finally {
            mark.killAll();
        }
    }

    private static void write(Path file, long number) throws IOException {
        Path draft = file.resolveSibling("shim.new");
        Files.writeString(draft, Long.toString(number), CREATE, TRUNCATE_EXISTING, WRITE, DSYNC);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }
}
