package dev.belfry.server.jobsfile;

import dev.belfry.internal.json.JobDataCodec;
import dev.belfry.server.document.Document;
import dev.belfry.server.document.DocumentException;
import dev.belfry.server.document.Value;

/** Job data in the one spelling that files give it. */
public final class JobData {
  private JobData() {}

  /** Reads and checks a mapping. */
  public static String read(Value value) {
    return checked(value, value.sortedJson());
  }

  static String checked(Value source, String json) {
    return source.checked(() -> {
      JobDataCodec.check(json);
      return json;
    });
  }

  /** The stored text if it says what {@code given} says, as the store compares text. */
  static String keeping(String stored, String given) {
    try {
      boolean same =
          stored.equals(given) || Document.parseJson("", stored).sortedJson().equals(given);
      return same ? stored : given;
    } catch (DocumentException unreadable) {
      return given;
    }
  }
}
