package dev.belfry.jdbc.internal.quartz.table;

import dev.belfry.internal.json.JobDataCodec;
import java.util.List;

/**
 * The user's classes that job data may hold.
 *
 * @param packages the allowed packages, with their subpackages. Enums need no entry.
 * @param loader loads those classes and the enums
 */
public record DataClasses(List<String> packages, ClassLoader loader) {
  public static final DataClasses NONE =
      new DataClasses(List.of(), DataClasses.class.getClassLoader());

  public DataClasses {
    packages = packages.stream().map(name -> name.strip().replaceFirst("\\.\\*$", "")).toList();
  }

  /** Throws {@link IllegalArgumentException} if an entry is not a package name. */
  public JobDataCodec createCodec() {
    return new JobDataCodec(packages, loader);
  }
}
