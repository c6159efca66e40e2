package dev.belfry.server.serve;

import dev.belfry.client.document.TextNormalizer;
import dev.belfry.model.BelfryException;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Creates the class loader for users' jobs. */
public final class JobClassLoaders {
  private JobClassLoaders() {}

  /** Each entry is a jar, or a directory that holds jars, package directories or both. */
  public static ClassLoader create(List<Path> entries) {
    List<URL> urls = new ArrayList<>();
    for (Path entry : entries) {
      try {
        urls.add(entry.toRealPath().toUri().toURL());
        for (Path jar : listJars(entry)) {
          validateJar(jar);
          urls.add(jar.toUri().toURL());
        }
      } catch (IOException e) {
        throw BelfryException.invalid(
            "Cannot read --lib " + entry + ": " + TextNormalizer.describeFailure(e));
      }
    }
    return new URLClassLoader(
        "lib", urls.toArray(URL[]::new), JobClassLoaders.class.getClassLoader());
  }

  private static List<Path> listJars(Path entry) throws IOException {
    if (!Files.isDirectory(entry)) {
      return List.of(entry);
    }
    try (Stream<Path> files = Files.list(entry)) {
      return files
          .filter(file -> file.toString().toLowerCase(Locale.ROOT).endsWith(".jar"))
          .sorted()
          .toList();
    }
  }

  /** A class loader ignores a corrupt jar without an error. */
  private static void validateJar(Path jar) throws IOException {
    try {
      new java.util.jar.JarFile(jar.toFile()).close();
    } catch (java.util.zip.ZipException e) {
      throw new IOException(jar + " is not a jar", e);
    }
  }
}
