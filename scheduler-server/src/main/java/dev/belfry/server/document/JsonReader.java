package dev.belfry.server.document;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.exc.UnexpectedEndOfInputException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** Parses JSON into the same tree as YAML, keeping each value's line and each number's text. */
final class JsonReader {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
          .build();
  private static final int[] NO_SNIPPET = {};

  private final String source;
  private final JsonParser parser;

  private JsonReader(String source, JsonParser parser) {
    this.source = source;
    this.parser = parser;
  }

  static Node read(String source, String text) {
    try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), text)) {
      JsonReader reader = new JsonReader(source, parser);
      if (parser.nextToken() == null) {
        throw new DocumentException(source, 0, "", "it is empty");
      }
      Node root = reader.readNode(0);
      if (parser.nextToken() != null) {
        throw new DocumentException(source, reader.getLine(), "", "more follows the JSON's last }");
      }
      return root;
    } catch (JacksonException e) {
      // Jackson's message quotes the text, which may hold a secret.
      TokenStreamLocation location =
          e.getLocation() == null ? TokenStreamLocation.NA : e.getLocation();
      String problem =
          switch (e) {
            case UnexpectedEndOfInputException _ -> "it ends before a closing quote, ] or }";
            case StreamConstraintsException _ -> "a number or key is too long";
            default ->
                "unexpected text near column "
                    + location.getColumnNr()
                    + ". Check the commas, quotes and brackets";
          };
      throw new DocumentException(source, location.getLineNr(), "", "not valid JSON: " + problem);
    }
  }

  private Node readNode(int depth) {
    if (depth > TreeValidator.MAX_DEPTH) {
      throw new DocumentException(source, getLine(), "", TreeValidator.TOO_DEEP);
    }
    Optional<Mark> mark = Optional.of(new Mark(source, 0, getLine() - 1, 0, NO_SNIPPET, 0));
    if (parser.hasToken(JsonToken.START_ARRAY)) {
      List<Node> items = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        items.add(readNode(depth + 1));
      }
      return new SequenceNode(Tag.SEQ, true, items, FlowStyle.FLOW, mark, mark);
    }
    if (parser.hasToken(JsonToken.START_OBJECT)) {
      List<NodeTuple> entries = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_OBJECT) {
        Node key = readNode(depth + 1);
        parser.nextToken();
        entries.add(new NodeTuple(key, readNode(depth + 1)));
      }
      return new MappingNode(Tag.MAP, true, entries, FlowStyle.FLOW, mark, mark);
    }
    boolean quoted =
        parser.hasToken(JsonToken.VALUE_STRING) || parser.hasToken(JsonToken.PROPERTY_NAME);
    return new ScalarNode(
        quoted ? Tag.STR : Value.JSON_LITERAL,
        true,
        parser.getString(),
        ScalarStyle.PLAIN,
        mark,
        mark);
  }

  private int getLine() {
    return parser.currentTokenLocation().getLineNr();
  }
}
