package dev.belfry.server.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.client.document.TextNormalizer;
import dev.belfry.model.BelfryException;
import dev.belfry.server.access.Secrets;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.Set;

/** The directory BELFRY_HOME, which holds the generated admin token. */
public record HomeDirectory(Path path) {
  private static final Set<PosixFilePermission> OWNER_ONLY =
      PosixFilePermissions.fromString("rw-------");

  public static HomeDirectory of(Environment environment) {
    String user = environment.get("HOME").orElse(System.getProperty("user.home"));
    return new HomeDirectory(
        environment.get("BELFRY_HOME").map(Path::of).orElse(Path.of(user, ".belfry")));
  }

  public Path getTokenFile() {
    return path.resolve("token");
  }

  /** The generated token, if a server has written one. */
  public Optional<String> readToken() {
    try {
      return Optional.of(Files.readString(getTokenFile()).strip())
          .filter(token -> !token.isEmpty());
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw toException("read", e);
    }
  }

  /** The generated token. Of servers that start together, the first to get the lock writes it. */
  String ensureToken() {
    try {
      if (!Files.isDirectory(path)) {
        Files.createDirectories(
            path,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      }
      try (FileChannel file =
          FileChannel.open(
              getTokenFile(),
              Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
              PosixFilePermissions.asFileAttribute(OWNER_ONLY))) {
        file.lock();
        Files.setPosixFilePermissions(getTokenFile(), OWNER_ONLY);
        if (file.size() == 0) {
          file.write(ByteBuffer.wrap((Secrets.generate() + "\n").getBytes(UTF_8)));
          file.force(true);
        }
      }
    } catch (FileAlreadyExistsException e) {
      throw BelfryException.invalid(
          "BELFRY_HOME must be a directory, and " + e.getFile() + " is not");
    } catch (IOException e) {
      throw toException("write", e);
    }
    return readToken()
        .orElseThrow(() -> BelfryException.invalid(getTokenFile() + " is blank; delete it"));
  }

  private BelfryException toException(String verb, IOException e) {
    return BelfryException.invalid(
        "Cannot " + verb + " " + getTokenFile() + ": " + TextNormalizer.describeFailure(e));
  }
}
