package dev.belfry.embedded;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Locale;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tukaani.xz.XZInputStream;

/** Unpacks this platform's PostgreSQL from the class path, once for each user. */
final class Binaries {
  private static final Logger LOG = LoggerFactory.getLogger(Binaries.class);

  private Binaries() {}

  /** Returns the directory that holds bin/. It is under {@code fallback} if no cache is safe. */
  static Path install(Path fallback) throws IOException {
    String platform = getPlatformName(System.getProperty("os.name"), System.getProperty("os.arch"));
    URL archive = Binaries.class.getResource("/postgres-" + platform + ".txz");
    if (archive == null) {
      throw new IOException(
          "this build holds no PostgreSQL for "
              + platform
              + ". Build it on this machine or with -Pall-platforms");
    }
    Path target =
        selectCacheDirectory(fallback)
            .resolve("postgres-" + platform + "-" + computeChecksum(archive));
    if (!Files.isDirectory(target)) {
      Path temporary = Files.createTempDirectory(target.getParent(), "unpacking-");
      try {
        unpack(archive, temporary);
        Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
      } catch (IOException e) {
        // Another process may have installed the same archive concurrently.
        if (!Files.isDirectory(target)) {
          throw e;
        }
      } finally {
        PrivateFiles.deleteQuietly(temporary);
      }
    }
    return target;
  }

  static String getPlatformName(String os, String arch) throws IOException {
    return switch ((os + " " + arch).toLowerCase(Locale.ROOT)) {
      case "linux amd64" -> "linux-x86_64";
      case "linux aarch64" -> "linux-arm_64";
      case "mac os x x86_64" -> "darwin-x86_64";
      case "mac os x aarch64" -> "darwin-arm_64";
      default ->
          throw new IOException(
              "it runs on Linux and macOS, on x86-64 and Arm64, but this is " + os + " " + arch);
    };
  }

  private static Path selectCacheDirectory(Path fallback) {
    String configured = System.getenv("XDG_CACHE_HOME");
    Path base =
        configured == null || configured.isBlank()
            ? Path.of(System.getProperty("user.home"), ".cache")
            : Path.of(configured);
    try {
      // A user with no account has "?" for a home.
      if (base.isAbsolute()) {
        Path cache = PrivateFiles.createPrivateDirectory(base.resolve("belfry"));
        PrivateFiles.requireSafeParents(cache);
        return cache;
      }
    } catch (IOException e) {
      LOG.info(
          "Installing the PostgreSQL binaries in {}, not in {}: {}", fallback, base, e.toString());
    }
    return fallback;
  }

  private static String computeChecksum(URL archive) throws IOException {
    try (CheckedInputStream in = new CheckedInputStream(archive.openStream(), new CRC32())) {
      in.transferTo(OutputStream.nullOutputStream());
      return Long.toHexString(in.getChecksum().getValue());
    }
  }

  private static void unpack(URL archive, Path directory) throws IOException {
    try (InputStream compressed = new BufferedInputStream(archive.openStream());
        TarArchiveInputStream tar = new TarArchiveInputStream(new XZInputStream(compressed))) {
      for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
        if (entry.isDirectory()) {
          continue;
        }
        Path path = entry.resolveIn(directory);
        Files.createDirectories(path.getParent());
        if (entry.isSymbolicLink()) {
          Files.createSymbolicLink(path, Path.of(entry.getLinkName()));
        } else if (entry.isLink()) {
          Files.createLink(path, directory.resolve(entry.getLinkName()));
        } else {
          Files.copy(tar, path);
          Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
          // A power failure must not leave a complete directory of empty files.
          PrivateFiles.sync(path);
        }
      }
    }
  }
}
