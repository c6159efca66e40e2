package dev.belfry.server.jobsfile;

import java.nio.file.Path;

/** Finds the files that a jobs file names. Text that came over the network gets {@link #NONE}. */
@FunctionalInterface
public interface Attachments {
  Attachments NONE =
      name -> {
        throw new IllegalArgumentException(
            "files cannot be read from here; list the dates instead");
      };

  /** Throws {@link IllegalArgumentException} to refuse. */
  Path find(String name);
}
