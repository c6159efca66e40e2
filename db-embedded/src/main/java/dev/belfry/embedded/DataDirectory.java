package dev.belfry.embedded;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** The files of one server: its password and PostgreSQL's data directory. */
record DataDirectory(Path root, PostgresCommands commands) {
  /** Not "belfry": a user's own tables would then go into Belfry's schema by default. */
  static final String USER = "scheduler";

  private static final SecureRandom RANDOM = new SecureRandom();
  private static final String TEMPORARY_PREFIX = "unfinished-";

  /** These go in postgresql.conf, where the owner can change them. */
  private static final List<String> TUNING =
      List.of(
          "max_connections=200",
          "shared_buffers=256MB",
          "max_wal_size=2GB",
          "checkpoint_timeout=15min",
          "random_page_cost=1.1",
          "autovacuum_naptime=10s",
          "jit=off",
          "log_checkpoints=off",
          "timezone=UTC",
          "log_timezone=UTC");

  Path getPgData() {
    return root.resolve("data");
  }

  String readPassword() throws IOException {
    if (!Files.exists(getPasswordFile())) {
      throw new IOException("its password file, " + getPasswordFile() + ", is missing");
    }
    return Files.readString(getPasswordFile()).strip();
  }

  /** Runs initdb in a temporary directory and renames it, so an interrupted attempt is harmless. */
  void createIfAbsent() throws IOException {
    try (DirectoryStream<Path> incomplete =
        Files.newDirectoryStream(root, TEMPORARY_PREFIX + "*")) {
      incomplete.forEach(PrivateFiles::deleteQuietly);
    }
    if (Files.exists(getPgData())) {
      return;
    }
    byte[] secret = new byte[24];
    RANDOM.nextBytes(secret);
    PrivateFiles.writeAtomically(getPasswordFile(), HexFormat.of().formatHex(secret) + "\n");

    // A new name each time: the initdb of a killed process may still be writing to the old one.
    Path temporary = Files.createTempDirectory(root, TEMPORARY_PREFIX);
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "--username=" + USER,
                "--pwfile=" + getPasswordFile(),
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--locale=C",
                "--locale-provider=builtin",
                "--builtin-locale=C.UTF-8",
                "--no-instructions"));
    TUNING.forEach(setting -> arguments.add("--set=" + setting));
    commands.run("initdb", temporary, arguments).requireSuccess();
    Files.move(temporary, getPgData(), StandardCopyOption.ATOMIC_MOVE);
    PrivateFiles.sync(root);
  }

  private Path getPasswordFile() {
    return root.resolve("password");
  }
}
