package dev.belfry.json;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A job data value that this process cannot load, kept as its JSON so that edits preserve it. */
public final class OpaqueValue implements Serializable {
  private static final long serialVersionUID = 1;

  private final String json;

  public OpaqueValue(String json) {
    this.json = json;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof OpaqueValue that && json.equals(that.json);
  }

  @Override
  public int hashCode() {
    return json.hashCode();
  }

  /** The value's JSON. */
  @Override
  public String toString() {
    return json;
  }
}
