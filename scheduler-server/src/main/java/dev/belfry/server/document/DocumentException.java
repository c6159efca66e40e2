package dev.belfry.server.document;

/** A fault in a document. The message names the source, the line and the key where known. */
public final class DocumentException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  private final String path;
  private final String problem;

  DocumentException(String source, int line, String path, String problem) {
    super(
        source
            + (line > 0 ? ", line " + line : "")
            + (path.isEmpty() ? "" : ", " + path)
            + ": "
            + problem);
    this.path = path;
    this.problem = problem;
  }

  /** The keys that lead to the faulty value, such as {@code retry.delay}; empty for the root. */
  public String getPath() {
    return path;
  }

  /** The message without the location. */
  public String getProblem() {
    return problem;
  }
}
