package dev.belfry.server.jobsfile;

import dev.belfry.client.document.TextNormalizer;
import dev.belfry.server.document.YamlText;
import dev.belfry.spi.Store;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * A cluster's definitions as a jobs file.
 *
 * @param notes what the file does not hold, such as pauses and timers
 * @param complete false if a definition was left out because a file cannot say it
 */
public record JobsExport(ObjectNode document, List<String> notes, boolean complete) {
  /** Exports what one origin declared or, given null, everything. */
  public static JobsExport of(Store store, @Nullable String origin) {
    return new Exporter(store, origin).export();
  }

  /** The file, with the notes as comments at its top. */
  public String yaml() {
    StringBuilder text = new StringBuilder();
    notes.forEach(note -> text.append("# ").append(TextNormalizer.toSingleLine(note)).append('\n'));
    return text + YamlText.of(document);
  }
}
