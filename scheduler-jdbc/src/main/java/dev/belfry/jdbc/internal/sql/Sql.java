package dev.belfry.jdbc.internal.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A statement with {@code :named} parameters. {@code :cluster} is always the cluster's id. */
public final class Sql {
  private static final Pattern PARAMETER = Pattern.compile("(?<!:):([a-z][a-z_]*)");

  final String text;
  final List<String> names = new ArrayList<>();

  public Sql(String statement) {
    Matcher matcher = PARAMETER.matcher(statement.strip());
    text =
        matcher.replaceAll(match -> {
          names.add(match.group(1));
          return "?";
        });
  }

  /** A use of this statement, with no parameter set yet. */
  public Call call() {
    return new Call(this);
  }

  public Call with(String name, @Nullable Object value) {
    return call().with(name, value);
  }

  /** A use of this statement whose array parameters are columns of these rows. */
  public <R> Call.Rows<R> over(List<R> rows) {
    return new Call.Rows<>(this, rows);
  }
}
