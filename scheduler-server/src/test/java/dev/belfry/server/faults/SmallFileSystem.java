package dev.belfry.server.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A tmpfs that a test can fill. */
record SmallFileSystem(Path mountPoint) implements AutoCloseable {
  private static final int SIZE_BYTES = 16 << 20;

  /** Aborts the test where mounting is not permitted, except in CI, where it fails. */
  static SmallFileSystem mount(Path mountPoint) throws IOException {
    Files.createDirectories(mountPoint);
    String error =
        run("mount", "-t", "tmpfs", "-o", "size=" + SIZE_BYTES, "tmpfs", mountPoint.toString());
    if (System.getenv("CI") == null) {
      assumeTrue(
          error.isEmpty(), "Skipping the full-disk test, which must mount a tmpfs: " + error);
    }
    assertThat(error).isEmpty();
    return new SmallFileSystem(mountPoint);
  }

  /**
   * Returns an empty string if the command succeeds, and otherwise a description of its failure.
   */
  private static String run(String... command) throws IOException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return process.onExit().join().exitValue() == 0 ? "" : command[0] + " failed: " + output;
  }

  void fill() throws IOException {
    assertThatIOException()
        .isThrownBy(() -> Files.write(mountPoint.resolve("filler"), new byte[SIZE_BYTES + 1]));
    assertThat(Files.getFileStore(mountPoint).getUsableSpace()).isZero();
  }

  void free() throws IOException {
    Files.deleteIfExists(mountPoint.resolve("filler"));
  }

  @Override
  public void close() throws IOException {
    assertThat(run("umount", "--lazy", mountPoint.toString())).isEmpty();
  }
}
