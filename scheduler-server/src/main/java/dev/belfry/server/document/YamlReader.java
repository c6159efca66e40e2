package dev.belfry.server.document;

import static java.util.Objects.requireNonNullElse;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.composer.Composer;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.resolver.ScalarResolver;
import org.snakeyaml.engine.v2.scanner.StreamReader;
import org.snakeyaml.engine.v2.schema.FailsafeSchema;

/** Parses YAML into a tree whose unquoted scalars have no type: their key decides it. */
final class YamlReader {
  /** Pasted text has these where YAML needs U+0020: in the indentation, and after a key. */
  static final Pattern NON_ASCII_SPACE = Pattern.compile("(?m)^[ -]*+([\\w-]++:)?[\\p{Zs}&&[^ ]]");

  static final String NON_ASCII_SPACE_MESSAGE =
      "a no-break or full-width space stands where YAML needs a plain one";

  private static final FailsafeSchema UNTYPED_SCHEMA =
      new FailsafeSchema() {
        @Override
        public ScalarResolver getScalarResolver() {
          return (_, unquoted) -> unquoted ? Value.UNTYPED : Tag.STR;
        }
      };

  private YamlReader() {}

  static Node read(String source, String text) {
    try {
      return compose(source, text);
    } catch (MarkedYamlEngineException e) {
      int line = getLine(e.getProblemMark());
      Matcher space = NON_ASCII_SPACE.matcher(text);
      int spaceLine = space.find() ? getLineAt(text, space.start()) : Integer.MAX_VALUE;
      throw spaceLine <= line
          ? new DocumentException(source, spaceLine, "", NON_ASCII_SPACE_MESSAGE)
          : new DocumentException(source, line, "", describeError(e, text));
    } catch (ReaderException e) {
      int line = getLineAt(text, text.indexOf(e.getCodePoint()));
      throw new DocumentException(
          source, line, "", "YAML does not allow the character U+%04X".formatted(e.getCodePoint()));
    } catch (DocumentException e) {
      throw e;
    } catch (YamlEngineException | IllegalArgumentException e) {
      throw new DocumentException(source, 0, "", "not valid YAML: " + e.getMessage());
    }
  }

  private static Node compose(String source, String text) {
    LoadSettings settings =
        LoadSettings.builder()
            .setSchema(UNTYPED_SCHEMA)
            .setCodePointLimit(Document.MAX_SIZE)
            // With a smaller buffer, scanning takes quadratic time in the length of a scalar.
            .setBufferSize(text.length() + 2)
            // TreeValidator limits the expanded size, and reports keys with their line.
            .setMaxAliasesForCollections(Integer.MAX_VALUE)
            .setAllowNonScalarKeys(true)
            .build();
    Composer composer = new Composer(settings, new DepthLimitedParser(source, settings, text));
    Node found = null;
    while (composer.hasNext()) {
      Node root = composer.next();
      if (!(root instanceof ScalarNode scalar && scalar.isPlain() && scalar.getValue().isEmpty())) {
        if (found != null) {
          throw new DocumentException(
              source,
              Value.getLine(root),
              "",
              "a second document starts here; a file holds only one");
        }
        found = root;
      }
    }
    if (found == null) {
      throw new DocumentException(source, 0, "", "it is empty");
    }
    return found;
  }

  /**
   * The hint depends on the character at which parsing failed. The exception's full message is not
   * used, because it quotes the line, which may hold a secret.
   */
  private static String describeError(MarkedYamlEngineException e, String text) {
    String problem =
        "not valid YAML: " + requireNonNullElse(e.getProblem(), "").replaceAll("\\s+", " ");
    String context = requireNonNullElse(e.getContext(), "");
    int character = getCodePoint(e.getProblemMark(), text);
    if (getCodePoint(e.getContextMark(), text) == '*') {
      character = '*';
    }
    return switch (character) {
      case '*', '@' -> problem + ". Put a value that starts with * or @ in quotes";
      case '\t' -> "YAML is indented with spaces, and this line has a tab";
      case '`' ->
          "a value cannot start with `. Remove any Markdown fence, or put the value in quotes";
      case ':' -> problem + ". Check the indentation, and put a value that holds ': ' in quotes";
      default ->
          e.getContextMark().isPresent() && !context.isEmpty()
              ? problem + ", " + context + " from line " + getLine(e.getContextMark())
              : problem;
    };
  }

  private static int getCodePoint(Optional<Mark> mark, String text) {
    return mark.map(at -> text.codePoints().skip(at.getIndex()).findFirst().orElse(0)).orElse(0);
  }

  private static int getLineAt(String text, int index) {
    return (int) text.substring(0, index + 1).lines().count();
  }

  static int getLine(Optional<Mark> mark) {
    return mark.map(at -> at.getLine() + 1).orElse(0);
  }

  /** The composer is recursive and has no depth limit of its own. */
  private static final class DepthLimitedParser extends ParserImpl {
    private final String source;
    private int depth;

    DepthLimitedParser(String source, LoadSettings settings, String text) {
      super(settings, new StreamReader(settings, text));
      this.source = source;
    }

    @Override
    public Event next() {
      Event event = super.next();
      if (event instanceof CollectionEndEvent) {
        depth--;
      } else if (event instanceof CollectionStartEvent && depth++ > TreeValidator.MAX_DEPTH) {
        throw new DocumentException(
            source, getLine(event.getStartMark()), "", TreeValidator.TOO_DEEP);
      }
      return event;
    }
  }
}
