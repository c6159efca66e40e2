package dev.belfry.server.document;

import java.io.StringWriter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.StreamDataWriter;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.CoreSchema;
import tools.jackson.databind.JsonNode;

/** Writes YAML that has the same meaning in YAML 1.1, YAML 1.2 and a jobs file. */
public final class YamlText {
  private static final CoreSchema SCHEMA = new CoreSchema();
  private static final Pattern UNAMBIGUOUS_STRING =
      Pattern.compile(
          "(?!(?i:true|false|null|yes|no|on|off|y|n)$)[A-Za-z][\\w./$-]*+|[1-9]\\d*+[smhdw][\\dsmh]*+");

  /**
   * The emitter joins a lone high surrogate with the character after it. A string with a lone
   * surrogate therefore passes through it as this prefix and hexadecimal digits, and is escaped
   * here.
   */
  private static final String HEX_PREFIX = "hex-" + UUID.randomUUID() + "-";

  private static final Pattern HEX_STRING = Pattern.compile(HEX_PREFIX + "(\\p{XDigit}++)");

  private YamlText() {}

  /** The tree as a block of lines. */
  public static String of(JsonNode tree) {
    return write(tree, false);
  }

  /** The tree on one line. */
  public static String inline(JsonNode tree) {
    return write(tree, true).strip();
  }

  private static String write(JsonNode tree, boolean inline) {
    DumpSettings settings =
        DumpSettings.builder()
            .setSchema(SCHEMA)
            .setSplitLines(!inline)
            .setWidth(100)
            .setIndicatorIndent(2)
            .setIndentWithIndicator(true)
            .build();
    StringOutput output = new StringOutput();
    new Dump(settings).dumpNode(toNode(tree, inline), output);
    return HEX_STRING
        .matcher(output.toString())
        .replaceAll(hex ->
            Matcher.quoteReplacement('"' + hex.group(1).replaceAll(".{4}", "\\\\u$0") + '"'));
  }

  private static Node toNode(JsonNode tree, boolean inline) {
    boolean flat = tree.isArray() && tree.valueStream().noneMatch(JsonNode::isContainer);
    FlowStyle style = inline || flat ? FlowStyle.FLOW : FlowStyle.BLOCK;
    if (tree.isArray()) {
      return new SequenceNode(
          Tag.SEQ, tree.valueStream().map(item -> toNode(item, inline)).toList(), style);
    }
    if (tree.isObject()) {
      List<NodeTuple> entries = new ArrayList<>();
      tree.forEachEntry(
          (key, value) -> entries.add(new NodeTuple(toStringNode(key), toNode(value, inline))));
      return new MappingNode(Tag.MAP, entries, style);
    }
    if (tree.isString()) {
      return toStringNode(tree.stringValue());
    }
    // "1e3" is a string in YAML 1.1.
    String literal = tree.toString().replaceFirst("^(-?\\d+)([eE])", "$1.0$2");
    return new ScalarNode(
        SCHEMA.getScalarResolver().resolve(literal, true), literal, ScalarStyle.PLAIN);
  }

  private static ScalarNode toStringNode(String text) {
    if (JsonText.LONE_SURROGATE.matcher(text).find()) {
      String hex =
          text.chars()
              .mapToObj(unit -> HexFormat.of().toHexDigits((char) unit))
              .collect(Collectors.joining());
      return new ScalarNode(Tag.STR, HEX_PREFIX + hex, ScalarStyle.PLAIN);
    }
    boolean plain = UNAMBIGUOUS_STRING.matcher(text).matches();
    return new ScalarNode(Tag.STR, text, plain ? ScalarStyle.PLAIN : ScalarStyle.DOUBLE_QUOTED);
  }

  private static final class StringOutput extends StringWriter implements StreamDataWriter {}
}
