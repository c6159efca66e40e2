package dev.belfry.server.document;

import static java.util.Objects.requireNonNull;

import dev.belfry.client.document.TextNormalizer;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/** Checks the keys, tags, depth and size of a tree, with every alias expanded. */
final class TreeValidator {
  static final int MAX_DEPTH = 80;
  static final String TOO_DEEP = "it nests more than " + MAX_DEPTH + " deep";

  /** What a node counts for beside its text, so that empty nodes cannot multiply freely. */
  private static final int NODE_SIZE = 8;

  private static final Set<Tag> SUPPORTED_TAGS =
      Set.of(Tag.STR, Tag.SEQ, Tag.MAP, Value.UNTYPED, Value.JSON_LITERAL);

  private final String source;
  private long remainingSize;

  TreeValidator(String source, int textLength) {
    this.source = source;
    // The first term covers any document of that length without aliases.
    remainingSize = (textLength + 1L) * NODE_SIZE + 2L * Document.MAX_SIZE;
  }

  void validate(Node root) {
    validate(root, 0);
  }

  private void validate(Node node, int depth) {
    remainingSize -=
        NODE_SIZE + (node instanceof ScalarNode scalar ? scalar.getValue().length() : 0);
    if (remainingSize < 0) {
      throw createError(node, "its aliases expand to more than 8 MB");
    } else if (node.isRecursive()) {
      throw createError(node, "an alias refers to a value that contains it");
    } else if (depth > MAX_DEPTH) {
      throw createError(node, TOO_DEEP);
    } else if (!SUPPORTED_TAGS.contains(node.getTag())) {
      throw createError(
          node, "YAML tags are not supported. Put a value that starts with ! in quotes");
    }
    if (node instanceof SequenceNode sequence) {
      sequence.getValue().forEach(item -> validate(item, depth + 1));
    } else if (node instanceof MappingNode mapping) {
      Map<String, Node> keys = new HashMap<>();
      for (NodeTuple entry : mapping.getValue()) {
        validate(entry.getKeyNode(), depth + 1);
        validate(entry.getValueNode(), depth + 1);
        validateEntry(entry, keys);
      }
    }
  }

  private void validateEntry(NodeTuple entry, Map<String, Node> previousKeys) {
    if (!(entry.getKeyNode() instanceof ScalarNode key)) {
      throw createError(
          entry.getKeyNode(), "a key must be text. Put a value that holds { or [ in quotes");
    }
    if (Value.isMerge(entry)) {
      if (!Value.getMergeSources(entry).stream().allMatch(MappingNode.class::isInstance)) {
        throw createError(key, "<< can only merge keys and values");
      }
    } else if (key.getTag().equals(Value.UNTYPED)
        && YamlReader.NON_ASCII_SPACE.matcher(key.getValue()).lookingAt()) {
      // It looks indented, so it would be read at another level than the intended one.
      throw createError(key, YamlReader.NON_ASCII_SPACE_MESSAGE);
    } else if (JsonText.LONE_SURROGATE.matcher(key.getValue()).find()) {
      throw createError(key, "a key must not hold half of a surrogate pair");
    } else if (previousKeys.putIfAbsent(key.getValue(), key) != null) {
      Node first = requireNonNull(previousKeys.get(key.getValue()));
      throw createError(key, describeDuplicate(key.getValue(), Value.getLine(first)));
    }
  }

  static String describeDuplicate(String key, int firstLine) {
    return "the key " + TextNormalizer.quote(key) + " is given twice, first on line " + firstLine;
  }

  private DocumentException createError(Node node, String problem) {
    return new DocumentException(source, Value.getLine(node), "", problem);
  }
}
