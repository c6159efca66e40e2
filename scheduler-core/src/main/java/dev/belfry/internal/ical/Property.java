package dev.belfry.internal.ical;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One unfolded content line. The names of the property and its parameters are in upper case. */
record Property(String name, Map<String, String> parameters, String value, int lineNumber) {
  private static final Pattern NAME = Pattern.compile("[\\w.-]++");
  private static final Pattern PARAMETER = Pattern.compile(";([^=;]++)=(\"[^\"]*+\"|[^;]*+)");

  static Property parse(String line, int lineNumber) {
    int colon = 0;
    for (boolean isQuoted = false;
        colon < line.length() && (isQuoted || line.charAt(colon) != ':');
        colon++) {
      isQuoted ^= line.charAt(colon) == '"';
    }
    Matcher name = NAME.matcher(line);
    if (colon == line.length()
        || !name.lookingAt()
        || (name.end() < colon && line.charAt(name.end()) != ';')) {
      throw new IllegalArgumentException("line " + lineNumber + " is not of the form NAME:value");
    }
    Map<String, String> parameters = new HashMap<>();
    for (Matcher parameter = PARAMETER.matcher(line).region(name.end(), colon);
        parameter.find(); ) {
      parameters.put(
          parameter.group(1).toUpperCase(Locale.ROOT), parameter.group(2).replace("\"", ""));
    }
    return new Property(
        name.group().toUpperCase(Locale.ROOT),
        parameters,
        line.substring(colon + 1).strip(),
        lineNumber);
  }

  /** Returns the unescaped text: each item of a {@code CATEGORIES} list, or else one value. */
  List<String> getTexts() {
    List<String> texts = new ArrayList<>();
    StringBuilder text = new StringBuilder();
    for (int index = 0; index < value.length(); index++) {
      char c = value.charAt(index);
      if (c == '\\' && index + 1 < value.length()) {
        char escaped = value.charAt(++index);
        text.append(escaped == 'n' || escaped == 'N' ? '\n' : escaped);
      } else if (c == ',' && name.equals("CATEGORIES")) {
        texts.add(text.toString().strip());
        text.setLength(0);
      } else {
        text.append(c);
      }
    }
    texts.add(text.toString().strip());
    return texts;
  }

  IllegalArgumentException newError(String cause) {
    return new IllegalArgumentException(name + " on line " + lineNumber + " " + cause);
  }
}
