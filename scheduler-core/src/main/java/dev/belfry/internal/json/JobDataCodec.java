package dev.belfry.internal.json;

import dev.belfry.json.BeanResolver;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns job data into JSON text and back, keeping the exact Java types. Ordinary JSON is valid job
 * data; a type that JSON lacks is wrapped in a tag, as in <code>{"&#64;long":"5"}</code>. The text
 * is at most 1 MiB of UTF-8, nests at most 64 deep, and holds no NUL or lone surrogate unescaped.
 *
 * <p>Thread-safe. Every failure is an {@link IllegalArgumentException} that names the key and the
 * type at fault, and never the value, which may be a secret.
 */
public final class JobDataCodec {
  private static final String EMPTY = "{}";

  private final AllowedClasses classes;

  /**
   * Creates a codec.
   *
   * @param allowedPackages the packages, with those below them, whose classes may be values. Enums
   *     need no entry.
   * @param loader loads those classes and the enums
   */
  public JobDataCodec(List<String> allowedPackages, ClassLoader loader) {
    this(allowedPackages, loader, null);
  }

  /**
   * Creates a codec that also stores the beans of {@code beanResolver} by name, if it is not null.
   */
  public JobDataCodec(
      List<String> allowedPackages, ClassLoader loader, @Nullable BeanResolver beanResolver) {
    this.classes = new AllowedClasses(allowedPackages, loader, beanResolver);
  }

  /** Returns the text, with the keys sorted. Refuses a value that would not read back the same. */
  public String encode(Map<String, ? extends @Nullable Object> data) {
    return data.isEmpty() ? EMPTY : new JobDataWriter(classes).write(data);
  }

  /** Returns a new, changeable map. Its values can be null. */
  public Map<String, Object> decode(String json) {
    return json.equals(EMPTY) ? new LinkedHashMap<>() : JobDataReader.read(json, classes, false);
  }

  /**
   * Like {@link #decode}, but an entry that needs a class or bean which this process lacks, does
   * not allow or cannot bind comes back as an {@link dev.belfry.json.OpaqueValue}, which {@link
   * #encode} writes unchanged.
   */
  public Map<String, Object> decodeLeniently(String json) {
    return json.equals(EMPTY) ? new LinkedHashMap<>() : JobDataReader.read(json, classes, true);
  }

  /** Checks that the text is well-formed job data within the limits. Loads no class. */
  public static void check(String json) {
    if (!json.equals(EMPTY)) {
      JobDataReader.read(json, null, true);
    }
  }
}
