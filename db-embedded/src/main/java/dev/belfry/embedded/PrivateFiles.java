package dev.belfry.embedded;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import org.apache.commons.io.FileUtils;

/** Files and directories that no other local user can read or replace. */
final class PrivateFiles {
  private static final int WRITABLE_BY_OTHERS = 0b000_010_010;
  private static final int STICKY = 1 << 9;

  private PrivateFiles() {}

  /** Creates the directory if absent, sets mode 0700, and returns its real path. */
  static Path createPrivateDirectory(Path path) throws IOException {
    if (!path.getFileSystem().supportedFileAttributeViews().contains("unix")) {
      throw new IOException("it runs only on Linux and macOS");
    }
    Set<PosixFilePermission> ownerOnly = PosixFilePermissions.fromString("rwx------");
    if (!Files.isDirectory(path)) {
      Files.createDirectories(path, PosixFilePermissions.asFileAttribute(ownerOnly));
    }
    Path real = path.toRealPath();
    Path probe = Files.createTempFile(real, "owner-", "");
    int currentUid = getOwnerUid(probe);
    Files.delete(probe);
    if (getOwnerUid(real) != currentUid) {
      throw new IOException(real + " belongs to another user, " + Files.getOwner(real).getName());
    }
    Files.setPosixFilePermissions(real, ownerOnly);
    return real;
  }

  /** Fails if another user could swap {@code directory} for a directory of their own. */
  static void requireSafeParents(Path directory) throws IOException {
    int currentUid = getOwnerUid(directory);
    for (Path parent = directory.getParent(); parent != null; parent = parent.getParent()) {
      int mode = (Integer) Files.getAttribute(parent, "unix:mode");
      boolean open = (mode & WRITABLE_BY_OTHERS) != 0 && (mode & STICKY) == 0;
      if (open || (getOwnerUid(parent) != currentUid && getOwnerUid(parent) != 0)) {
        throw new IOException("other users can change " + parent);
      }
    }
  }

  static int getOwnerUid(Path path) throws IOException {
    return (Integer) Files.getAttribute(path, "unix:uid");
  }

  /** Replaces a file atomically and durably. Only its owner can read it. */
  static void writeAtomically(Path file, String text) throws IOException {
    Path temporary = Files.createTempFile(file.getParent(), "writing-", "");
    Files.writeString(temporary, text);
    sync(temporary);
    Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
  }

  static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    }
  }

  /** Deletes a directory recursively, ignoring failures. */
  static void deleteQuietly(Path directory) {
    FileUtils.deleteQuietly(directory.toFile());
  }
}
