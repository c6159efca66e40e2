package dev.belfry.server.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the jobs say that they did, kept out of reach of the faults. Each process appends to files
 * of its own, one system call a line, so a kill loses nothing and the database has no part in it.
 * Times come from the machine's monotonic clock, which a skewed wall clock does not touch.
 */
final class Ledger {
  static final String STARTS = "starts";
  static final String ENDS = "ends";
  static final String PLAN = "plan";
  static final String OPERATIONS = "operations";
  static final String READS = "reads";
  static final String STEPS = "steps";

  record Start(long run, Kind kind, int attempt, String node, long micros) {}

  record End(long run, long micros, String status) {}

  private final Path directory;
  private final long clockOffset;

  Ledger(Path directory, long clockOffset) {
    this.directory = directory;
    this.clockOffset = clockOffset;
  }

  /** A ledger whose clock is set by this process's wall clock, which is also the database's. */
  static Ledger in(Path directory) {
    long offset = Long.MAX_VALUE;
    for (int i = 0; i < 100; i++) {
      long monotonic = System.nanoTime() / 1_000;
      offset =
          Math.min(offset, ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now()) - monotonic);
    }
    return new Ledger(directory, offset);
  }

  Path directory() {
    return directory;
  }

  long clockOffset() {
    return clockOffset;
  }

  long micros() {
    return toMicros(System.nanoTime());
  }

  long toMicros(long nanoTime) {
    return nanoTime / 1_000 + clockOffset;
  }

  /** Lets the held jobs end. */
  void openGate() throws IOException {
    Files.createFile(directory.resolve("gate"));
  }

  boolean isGateOpen() {
    return Files.exists(directory.resolve("gate"));
  }

  Appender open(String table) throws IOException {
    return new Appender(
        new FileOutputStream(Files.createTempFile(directory, "", "." + table).toFile()));
  }

  List<Path> files(String table) throws IOException {
    try (Stream<Path> all = Files.list(directory)) {
      return all.filter(file -> file.toString().endsWith("." + table)).toList();
    }
  }

  /** The starts of one kind of job so far, oldest first. */
  List<Start> starts(Kind kind) throws IOException {
    return lines(STARTS).stream()
        .map(f ->
            new Start(
                Long.parseLong(f[0]),
                Kind.valueOf(f[2]),
                Integer.parseInt(f[6]),
                f[7],
                Long.parseLong(f[8])))
        .filter(start -> start.kind() == kind)
        .sorted(Comparator.comparingLong(Start::micros))
        .toList();
  }

  List<End> ends() throws IOException {
    return lines(ENDS).stream()
        .map(f -> new End(Long.parseLong(f[0]), Long.parseLong(f[1]), f[2]))
        .toList();
  }

  private List<String[]> lines(String table) throws IOException {
    List<String[]> lines = new ArrayList<>();
    for (Path file : files(table)) {
      readCompleteLines(file).lines().forEach(line -> lines.add(line.split("\t", -1)));
    }
    return lines;
  }

  /** A file without its last line, if that is being written or was cut short by a kill. */
  static String readCompleteLines(Path file) throws IOException {
    String text = Files.readString(file);
    return text.substring(0, text.lastIndexOf('\n') + 1);
  }

  /** One process's file. A stream, since an interrupt would close a channel. */
  record Appender(FileOutputStream out) implements AutoCloseable {
    void write(Object... fields) {
      String line =
          Arrays.stream(fields).map(String::valueOf).collect(Collectors.joining("\t", "", "\n"));
      try {
        out.write(line.getBytes(UTF_8));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void close() throws IOException {
      out.close();
    }
  }
}
