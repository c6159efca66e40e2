package dev.belfry.server.importer;

import dev.belfry.jdbc.internal.quartz.table.DataClasses;
import dev.belfry.server.serve.JobClassLoaders;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The options that supply the user's classes in job data. */
final class DataClassOptions {
  @Option(
      names = "--lib",
      paramLabel = "DIR",
      description = "Classes and jars with the types in job data. Repeatable.")
  private List<Path> libraries = new ArrayList<>();

  @Option(
      names = {"--data-package"},
      paramLabel = "PACKAGE",
      split = ",",
      description =
          "A package whose classes job data may hold, as in belfry.dataPackages. Repeatable.")
  private List<String> packages = new ArrayList<>();

  DataClasses toDataClasses() {
    return new DataClasses(packages, JobClassLoaders.create(libraries));
  }
}
