package dev.belfry.internal.cron;

import java.util.List;

/** An expression normalized to upper case, ASCII punctuation and single spaces. */
final class CronText {

  private static final int FULL_WIDTH_OFFSET = 0xFF01 - '!';

  private final String normalized;

  CronText(String input) {
    CronPattern.checkLength(input);
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < input.length(); i++) {
      char c = normalize(input.charAt(i));
      if (c != ' ' || (!text.isEmpty() && text.charAt(text.length() - 1) != ' ')) {
        text.append(c);
      }
    }
    normalized = text.toString().strip();
  }

  private static char normalize(char input) {
    char c = input >= 0xFF01 && input <= 0xFF5E ? (char) (input - FULL_WIDTH_OFFSET) : input;
    if (Character.isWhitespace(c) || Character.isSpaceChar(c) || c == 0xFEFF || c == 0x200B) {
      return ' ';
    }
    return switch (c) {
      case 0x3001 -> ','; // The ideographic comma.
      case 0x2010, 0x2011, 0x2013, 0x2212 -> '-'; // Typographic hyphens and dashes.
      default -> c >= 'a' && c <= 'z' ? Character.toUpperCase(c) : c;
    };
  }

  String normalized() {
    return normalized;
  }

  boolean isMacro() {
    return normalized.startsWith("@");
  }

  List<String> fields() {
    return normalized.isEmpty() ? List.of() : List.of(normalized.split(" ", -1));
  }

  IllegalArgumentException newFieldCountError(String expected) {
    int count = fields().size();
    return newSyntaxError(
        "it has " + count + (count == 1 ? " field" : " fields") + ", but needs " + expected);
  }

  IllegalArgumentException newSyntaxError(String cause) {
    return new IllegalArgumentException(
        "Cannot read the cron expression '" + normalized + "': " + cause);
  }
}
