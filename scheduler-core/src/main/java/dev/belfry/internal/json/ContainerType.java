package dev.belfry.internal.json;

import dev.belfry.internal.json.JobDataFormat.JobDataException;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.Vector;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A kind of list, set or map in job data.
 *
 * @param ordered whether the order of iteration is significant. If not, members are written sorted,
 *     so that equal values give equal text.
 * @param builder creates the value from its members; for a map, from alternating keys and values
 */
@SuppressWarnings("JdkObsolete") // Legacy collections must read back with their own types.
record ContainerType(
    String tag, boolean isMap, boolean ordered, Function<List<@Nullable Object>, ?> builder) {
  private static final Map<String, ContainerType> BY_TAG = new HashMap<>();
  private static final Map<Class<?>, ContainerType> BY_CLASS = new HashMap<>();

  static {
    registerCollection("@arrayList", true, ArrayList::new);
    registerCollection("@linkedList", true, LinkedList::new);
    registerCollection("@vector", true, Vector::new);
    registerCollection("@arrayDeque", true, ArrayDeque::new);
    registerCollection("@copyOnWriteArrayList", true, CopyOnWriteArrayList::new);
    registerCollection("@fixedSizeList", true, items -> Arrays.asList(items.toArray()));
    registerCollection(
        "@listOf",
        true,
        items -> items.contains(null) ? items.stream().toList() : List.copyOf(items),
        List.of(1));
    registerCollection(
        "@unmodifiableList",
        true,
        Collections::unmodifiableList,
        Collections.unmodifiableList(new LinkedList<>()),
        Collections.emptyList(),
        Collections.singletonList(1));
    registerCollection("@hashSet", false, HashSet::new);
    registerCollection("@linkedHashSet", true, LinkedHashSet::new);
    registerCollection("@treeSet", true, TreeSet::new);
    registerCollection("@concurrentSkipListSet", true, ConcurrentSkipListSet::new);
    registerCollection("@setOf", false, Set::copyOf, Set.of(1));
    registerCollection(
        "@unmodifiableSet",
        true,
        items -> Collections.unmodifiableSet(new LinkedHashSet<>(items)),
        Collections.emptySet(),
        Collections.singleton(1));
    registerMap("@hashMap", false, items -> fill(new HashMap<>(), items));
    registerMap("@linkedHashMap", true, items -> fill(new LinkedHashMap<>(), items));
    registerMap("@treeMap", true, items -> fill(new TreeMap<>(), items));
    registerMap("@hashtable", false, items -> fill(new Hashtable<>(), items));
    registerMap("@properties", false, items -> fill(new Properties(), items));
    registerMap("@concurrentHashMap", false, items -> fill(new ConcurrentHashMap<>(), items));
    registerMap(
        "@concurrentSkipListMap", true, items -> fill(new ConcurrentSkipListMap<>(), items));
    registerMap("@mapOf", false, items -> Map.copyOf(fill(new HashMap<>(), items)), Map.of(1, 1));
    registerMap(
        "@unmodifiableMap",
        true,
        items -> Collections.unmodifiableMap(fill(new LinkedHashMap<>(), items)),
        Collections.emptyMap(),
        Collections.singletonMap(1, 1));
  }

  static @Nullable ContainerType forTag(String tag) {
    return BY_TAG.get(tag);
  }

  static @Nullable ContainerType forClass(Class<?> type) {
    return BY_CLASS.get(type);
  }

  /** Applies {@code builder}, and rejects the items that it cannot hold or would drop. */
  static Object build(
      String tag, List<@Nullable Object> items, Function<List<@Nullable Object>, ?> builder) {
    Object container;
    try {
      container = builder.apply(items);
    } catch (RuntimeException e) {
      throw new JobDataException(tag + " holds a null, or a member of the wrong type");
    }
    if ((container instanceof Map<?, ?> map && map.size() * 2 != items.size())
        || (container instanceof Collection<?> collection && collection.size() != items.size())) {
      throw new JobDataException(tag + " holds the same key or member twice");
    }
    return container;
  }

  static Object toArray(Class<?> component, List<@Nullable Object> items) {
    ScalarType primitive =
        component.isPrimitive()
            ? ScalarType.forClass(MethodType.methodType(component).wrap().returnType())
            : null;
    Object array = Array.newInstance(component, items.size());
    for (int i = 0; i < items.size(); i++) {
      Object item = items.get(i);
      Array.set(array, i, primitive == null ? item : primitive.parse(String.valueOf(item)));
    }
    return array;
  }

  /** Creates an {@link EnumMap} or an {@link EnumSet}. */
  @SuppressWarnings("unchecked") // Both check their members against the enum at run time.
  static <E extends Enum<E>> Object ofEnum(
      Class<?> type, boolean isMap, List<@Nullable Object> items) {
    if (isMap) {
      return fill((Map<Object, Object>) (Map<?, ?>) new EnumMap<>((Class<E>) type), items);
    }
    EnumSet<E> set = EnumSet.noneOf((Class<E>) type);
    set.addAll((List<E>) (List<?>) items);
    return set;
  }

  private static Map<Object, Object> fill(Map<Object, Object> map, List<@Nullable Object> items) {
    for (int i = 0; i < items.size(); i += 2) {
      map.put(items.get(i), items.get(i + 1));
    }
    return map;
  }

  private static void registerCollection(
      String tag,
      boolean ordered,
      Function<List<@Nullable Object>, ?> builder,
      Object... equivalents) {
    register(new ContainerType(tag, false, ordered, builder), equivalents);
  }

  private static void registerMap(
      String tag,
      boolean ordered,
      Function<List<@Nullable Object>, ?> builder,
      Object... equivalents) {
    register(new ContainerType(tag, true, ordered, builder), equivalents);
  }

  /** The JDK hides several of these classes, so instances identify them. */
  private static void register(ContainerType type, Object... equivalents) {
    BY_TAG.put(type.tag, type);
    BY_CLASS.put(type.builder.apply(new ArrayList<>()).getClass(), type);
    for (Object example : equivalents) {
      BY_CLASS.put(example.getClass(), type);
    }
  }
}
