package dev.belfry.internal.json;

import dev.belfry.internal.json.JobDataFormat.JobDataException;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/**
 * The types and values in one of the user's objects, as a tree. It determines whether a copy is the
 * same without relying on the class's {@code equals}, which may be absent or look at only some
 * fields. A list, set or map in a field counts by its members, whichever class holds them.
 *
 * @param fieldName the field that holds the value, or empty for a member of a container
 */
record Fingerprint(String fieldName, String type, String text, List<Fingerprint> parts)
    implements Comparable<Fingerprint> {
  private static final Comparator<Fingerprint> SHALLOW_ORDER =
      Comparator.comparing(Fingerprint::type)
          .thenComparing(Fingerprint::text)
          .thenComparingInt(fingerprint -> fingerprint.parts.size());

  /** Refuses an object that holds a type which is not allowed, is too large or has a cycle. */
  static Fingerprint of(Object value, AllowedClasses classes) {
    return new Visitor(classes).visit("", value, 1);
  }

  @Override
  public int compareTo(Fingerprint other) {
    int order = SHALLOW_ORDER.compare(this, other);
    for (int i = 0; order == 0 && i < parts.size(); i++) {
      order = parts.get(i).compareTo(other.parts.get(i));
    }
    return order;
  }

  private static final class Visitor {
    private final AllowedClasses classes;

    /** Never more than the size of the JSON, so it stops a huge value before that is written. */
    private long size;

    Visitor(AllowedClasses classes) {
      this.classes = classes;
    }

    Fingerprint visit(String fieldName, @Nullable Object value, int depth) {
      if (value == null) {
        return createLeaf(fieldName, "null", "");
      }
      if (value instanceof Enum<?> constant) {
        return createLeaf(fieldName, constant.getDeclaringClass().getName(), constant.name());
      }
      String type = value.getClass().getTypeName();
      ScalarType scalar = ScalarType.forClass(value.getClass());
      if (scalar != null) {
        return createLeaf(fieldName, type, scalar.print(value));
      }
      JobDataFormat.requireSize(++size);
      if (!AllowedClasses.isJdk(value.getClass()) && classes.findBeanName(value) != null) {
        throw new JobDataException("the plain form cannot refer to a bean");
      }
      JobDataWriter.requireNoHiddenState(value);
      int inner = JobDataFormat.incrementDepth(depth);
      List<Fingerprint> parts = new ArrayList<>();
      if (value instanceof Map<?, ?> map) {
        for (Map.Entry<?, ?> entry : map.entrySet()) {
          List<Fingerprint> pair =
              List.of(visit("", entry.getKey(), inner), visit("", entry.getValue(), inner));
          parts.add(new Fingerprint("", "entry", "", pair));
        }
      } else if (value instanceof Collection<?> collection) {
        collection.forEach(member -> parts.add(visit("", member, inner)));
      } else if (value.getClass().isArray()) {
        for (int i = 0; i < Array.getLength(value); i++) {
          parts.add(visit("", Array.get(value, i), inner));
        }
      } else {
        classes.requireAllowed(value.getClass());
      }
      if (value instanceof Map || value instanceof Set) {
        parts.sort(null);
      }
      addFields(value, inner, parts);
      return new Fingerprint(fieldName, getTypeName(value), "", parts);
    }

    private static String getTypeName(Object value) {
      if (AllowedClasses.isJdk(value.getClass())) {
        for (Class<?> kind :
            List.of(SortedMap.class, Map.class, SortedSet.class, Set.class, List.class)) {
          if (kind.isInstance(value)) {
            return kind.getName();
          }
        }
      }
      return value.getClass().getTypeName();
    }

    private void addFields(Object value, int depth, List<Fingerprint> parts) {
      if (!AllowedClasses.isJdk(value.getClass()) && !value.getClass().isArray()) {
        FieldBinder.forClass(value.getClass())
            .getValues(value)
            .forEach((name, member) -> parts.add(visit(name, member, depth)));
      }
      if (!(value instanceof Map)
          && !(value instanceof Collection)
          && !value.getClass().isArray()) {
        FieldBinder.forClass(value.getClass()).requireStatelessSuperclass();
      }
    }

    private Fingerprint createLeaf(String fieldName, String type, String text) {
      size += Math.max(1, text.length());
      JobDataFormat.requireSize(size);
      return new Fingerprint(fieldName, type, text, List.of());
    }
  }
}
