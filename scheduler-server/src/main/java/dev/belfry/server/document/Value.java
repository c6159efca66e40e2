package dev.belfry.server.document;

import dev.belfry.client.document.Durations;
import dev.belfry.client.document.TextNormalizer;
import dev.belfry.model.Limits;
import java.time.DateTimeException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.util.RawValue;

/** A node of a document with its path, parsed as the type that its key requires. */
public final class Value {
  /** The tag of an unquoted YAML scalar. */
  static final Tag UNTYPED = new Tag("tag:belfry.dev,2027:untyped");

  /** The tag of a number, boolean or null of JSON. */
  static final Tag JSON_LITERAL = new Tag("tag:belfry.dev,2027:literal");

  private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");
  private static final Pattern WHOLE = Pattern.compile("[-+]?(0?\\d|[1-9]\\d{1,17})");

  private final String source;
  private final String path;
  private final int line;
  private final Node node;

  Value(String source, String path, int line, Node node) {
    this.source = source;
    this.path = path;
    this.line = line;
    this.node = node;
  }

  static int getLine(Node node) {
    return YamlReader.getLine(node.getStartMark());
  }

  static boolean isMerge(NodeTuple entry) {
    return entry.getKeyNode() instanceof ScalarNode key
        && key.getTag().equals(UNTYPED)
        && key.getValue().equals("<<");
  }

  static List<Node> getMergeSources(NodeTuple merge) {
    return merge.getValueNode() instanceof SequenceNode list
        ? list.getValue()
        : List.of(merge.getValueNode());
  }

  boolean hasTag(Tag tag) {
    return node.getTag().equals(tag);
  }

  public int line() {
    return line;
  }

  public DocumentException error(String problem) {
    return new DocumentException(source, line, path, problem);
  }

  /** Runs a check or a constructor, and reports its failure at this line. */
  public <T> T checked(Supplier<T> reading) {
    try {
      return reading.get();
    } catch (DocumentException located) {
      throw located;
    } catch (IllegalArgumentException | DateTimeException e) {
      throw error(String.valueOf(e.getMessage()));
    }
  }

  /** Parses the text, and reports a failure at this line. */
  public <T> T as(Function<String, T> parser) {
    return checked(() -> parser.apply(text()));
  }

  boolean isNull() {
    return node instanceof ScalarNode scalar
        && !hasTag(Tag.STR)
        && NULLS.contains(scalar.getValue());
  }

  /** Whether nothing follows its key. */
  boolean isBlank() {
    return node instanceof ScalarNode scalar && hasTag(UNTYPED) && scalar.getValue().isEmpty();
  }

  public boolean isMap() {
    return node instanceof MappingNode;
  }

  public boolean isList() {
    return node instanceof SequenceNode;
  }

  /** The text as typed, whatever YAML would make of it. */
  public String text() {
    if (!(node instanceof ScalarNode scalar)) {
      throw error("expected a single value, not " + (isMap() ? "keys and values" : "a list"));
    }
    if (isBlank()) {
      throw error("it has no value");
    }
    return scalar.getValue();
  }

  /** The text, trimmed, as a name that the store can hold. */
  public String name() {
    return as(text ->
        Limits.checkName("name", text.replaceAll("^[\\s\\h]++|(?<![\\s\\h])[\\s\\h]++$", "")));
  }

  public boolean bool() {
    return switch (TextNormalizer.foldName(text())) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw error("expected true or false, not " + TextNormalizer.quote(text()));
    };
  }

  public long whole(long min, long max) {
    String text = TextNormalizer.normalize(text()).replaceFirst("\\.0$", "");
    if (!WHOLE.matcher(text).matches()) {
      throw error(
          "expected a whole number in plain digits with no leading zero, not "
              + TextNormalizer.quote(text));
    }
    long number = Long.parseLong(text);
    if (number < min || number > max) {
      throw error("it must be from " + min + " to " + max + ", not " + number);
    }
    return number;
  }

  public int integer(int min, int max) {
    return (int) whole(min, max);
  }

  public double decimal() {
    String text = TextNormalizer.normalize(text());
    if (!text.matches("(0|[1-9]\\d*+)(\\.\\d++)?|\\.\\d++")) {
      throw error("expected a number such as 1.5, not " + TextNormalizer.quote(text));
    }
    return Double.parseDouble(text);
  }

  public Duration duration() {
    return as(Durations::parse);
  }

  /** A duration that can be months long, so {@code 6M} is refused as ambiguous. */
  public Duration period() {
    return as(Durations::parsePeriod);
  }

  /** A duration within the model's limits, which leave out zero. */
  public Duration span() {
    return checked(() -> {
      Duration length = duration();
      Limits.checkDuration("time", length);
      return length;
    });
  }

  public <E extends Enum<E>> E choice(Class<E> type) {
    return as(word -> TextNormalizer.parseConstant(type, word));
  }

  /** The items of a list. Any other value stands for a list of one. */
  public List<Value> items() {
    if (!(node instanceof SequenceNode list)) {
      return isNull() ? List.of() : List.of(this);
    }
    List<Value> items = new ArrayList<>();
    for (Node item : list.getValue()) {
      items.add(new Value(source, path + "[" + items.size() + "]", getLine(item), item));
    }
    return items;
  }

  /** The entries of a mapping whose keys are the user's own. */
  public Map<String, Value> entries() {
    if (!isMap() && !isNull()) {
      throw error(
          "expected keys and values, such as 'name: x' with a space after the colon, not "
              + (isList() ? "a list" : "text"));
    }
    Map<String, Value> entries = new LinkedHashMap<>();
    collectEntries(node, entries);
    return entries;
  }

  /** A mapping's own keys take precedence over those that it merges. */
  private void collectEntries(Node from, Map<String, Value> entries) {
    if (!(from instanceof MappingNode mapping)) {
      return;
    }
    List<Node> merged = new ArrayList<>();
    for (NodeTuple entry : mapping.getValue()) {
      if (isMerge(entry)) {
        merged.addAll(getMergeSources(entry));
        continue;
      }
      String key = ((ScalarNode) entry.getKeyNode()).getValue();
      String segment =
          TextNormalizer.toSingleLine(key.length() > 40 ? key.substring(0, 40) + "..." : key);
      String childPath = path.isEmpty() ? segment : path + "." + segment;
      entries.putIfAbsent(
          key, new Value(source, childPath, getLine(entry.getKeyNode()), entry.getValueNode()));
    }
    merged.forEach(other -> collectEntries(other, entries));
  }

  /** A mapping that may hold only these keys. */
  public Fields fields(List<String> keys) {
    return new Fields(this, keys);
  }

  /** The value as compact JSON. A scalar that YAML's versions read differently is refused. */
  public String json() {
    return JsonText.of(this, false);
  }

  /** A JSON document's value as a tree, with its numbers spelled as they were. */
  public JsonNode tree() {
    JsonNodeFactory nodes = JsonNodeFactory.instance;
    if (isMap()) {
      ObjectNode object = nodes.objectNode();
      entries().forEach((key, value) -> object.set(key, value.tree()));
      return object;
    } else if (isList()) {
      return nodes.arrayNode().addAll(items().stream().map(Value::tree).toList());
    }
    String text = ((ScalarNode) node).getValue();
    return hasTag(JSON_LITERAL) ? nodes.rawValueNode(new RawValue(text)) : nodes.stringNode(text);
  }

  /** As {@link #json}, for a mapping, with its own keys in order so that their order is no edit. */
  public String sortedJson() {
    return JsonText.of(this, true);
  }
}
