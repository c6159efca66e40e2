package dev.belfry.server.builtin;

import dev.belfry.server.document.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The settings of a command job: the program, then its arguments. */
record CommandSettings(List<String> args) {
  static CommandSettings read(Value value) {
    Value list = value.isMap() ? value.fields(List.of("args")).get("args") : value;
    if (!list.isList() || list.items().isEmpty()) {
      throw list.error(
          "a command is a list of the program and its arguments, such as [/usr/bin/rsync, -a,"
              + " from, to]. No shell reads it");
    }
    List<String> args = new ArrayList<>();
    for (Value item : list.items()) {
      String text = item.as(input -> Template.validate(input, false));
      if (text.indexOf(0) >= 0) {
        throw item.error("an argument cannot hold NUL");
      }
      if (args.isEmpty() && text.contains(" ") && !text.startsWith("/")) {
        throw item.error(
            "the program and each of its arguments are items of their own, with commas between");
      }
      args.add(text);
    }
    return new CommandSettings(args);
  }

  Map<String, Object> toJobData() {
    return Map.of("args", args);
  }
}
