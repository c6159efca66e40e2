package dev.belfry.server.faults;

import dev.belfry.embedded.JavaProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;

/** A wall clock for child processes, which libfaketime moves within a second of being told. */
final class SkewedClock {
  static final String MISSING = "Clock skew is left out: it needs Debian's package libfaketime";

  private static final Optional<Path> LIBRARY =
      Stream.of("x86_64", "aarch64")
          .map(machine -> Path.of("/usr/lib", machine + "-linux-gnu/faketime/libfaketimeMT.so.1"))
          .filter(Files::exists)
          .findFirst();

  private final Path file;

  SkewedClock(Path file) throws IOException {
    this.file = file;
    set(Duration.ZERO);
  }

  /** CI may not leave the fault out. */
  static boolean isAvailable() {
    if (LIBRARY.isEmpty() && "true".equals(System.getenv("CI"))) {
      throw new AssertionError("CI must install libfaketime");
    }
    return LIBRARY.isPresent();
  }

  void set(Duration offset) throws IOException {
    Path next = Files.writeString(Path.of(file + ".new"), "%+d\n".formatted(offset.toSeconds()));
    Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
  }

  void applyTo(JavaProcess.Builder process) {
    process
        .env("LD_PRELOAD", LIBRARY.orElseThrow().toString())
        .env("FAKETIME_TIMESTAMP_FILE", file.toString())
        .env("FAKETIME_CACHE_DURATION", "1")
        .env("FAKETIME_DONT_FAKE_MONOTONIC", "1")
        // With this fix on, the JVM's timed waits return at once.
        .env("FAKETIME_FORCE_MONOTONIC_FIX", "0");
  }
}
