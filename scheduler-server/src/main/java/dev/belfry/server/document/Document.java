package dev.belfry.server.document;

import dev.belfry.client.document.TextNormalizer;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.BiFunction;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.nodes.Node;

/**
 * Parses YAML or JSON into a {@link Value}. Every failure is a {@link DocumentException}, in which
 * {@code source} names the text.
 */
public final class Document {
  /** The maximum number of characters in a document. */
  public static final int MAX_SIZE = 4 << 20;

  private Document() {}

  /** Parses YAML, which includes standard JSON. */
  public static Value parse(String source, String text) {
    return parse(source, text, YamlReader::read);
  }

  /** Parses JSON, which may have comments and trailing commas. */
  public static Value parseJson(String source, String text) {
    return parse(source, text, JsonReader::read);
  }

  private static Value parse(String source, String text, BiFunction<String, String, Node> parser) {
    if (text.length() > MAX_SIZE) {
      throw new DocumentException(source, 0, "", "it is larger than the limit of 4 MB");
    }
    Node root = parser.apply(source, text);
    new TreeValidator(source, text.length()).validate(root);
    return new Value(source, "", Value.getLine(root), root);
  }

  /** Reads JSON if the file's name ends in ".json", and otherwise YAML. */
  public static Value read(Path file) {
    String source = file.toString();
    try (InputStream in = Files.newInputStream(file)) {
      return source.toLowerCase(Locale.ROOT).endsWith(".json")
          ? readJson(source, in)
          : read(source, in);
    } catch (IOException e) {
      throw new DocumentException(source, 0, "", TextNormalizer.describeFailure(e));
    }
  }

  public static Value read(String source, InputStream in) throws IOException {
    return parse(source, decode(source, in));
  }

  public static Value readJson(String source, InputStream in) throws IOException {
    return parseJson(source, decode(source, in));
  }

  /** Decodes as YAML specifies: UTF-8, unless a byte-order mark names another encoding. */
  private static String decode(String source, InputStream in) throws IOException {
    StringBuilder text = new StringBuilder();
    char[] buffer = new char[8192];
    try (Reader reader = new YamlUnicodeReader(in)) {
      for (int count; text.length() <= MAX_SIZE && (count = reader.read(buffer)) >= 0; ) {
        text.append(buffer, 0, count);
      }
    } catch (CharacterCodingException e) {
      throw new DocumentException(source, 0, "", "it is not UTF-8 text; save it as UTF-8");
    }
    return text.toString();
  }
}
