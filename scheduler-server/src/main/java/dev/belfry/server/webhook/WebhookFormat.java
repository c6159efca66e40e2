package dev.belfry.server.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.internal.json.Json;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The protocols that the webhook speaks: their text limits, their markup and their replies. */
public enum WebhookFormat {
  /** The alert's fields, for any receiver. */
  JSON(4_000),
  /** Slack advises at most 4,000 characters. */
  SLACK(4_000),
  /** The limit is 32,000 bytes for the whole message. */
  GOOGLE_CHAT(8_000),
  /** The limit is 20,000 bytes, and JSON escaping can double the text. */
  DINGTALK(8_000),
  /** The limit is 2,048 bytes of text. */
  WECOM(2_048),
  /** Also Lark. The limit is 20 KB for the whole body. */
  FEISHU(8_000);

  private static final String ELLIPSIS = "…";

  private final int maxTextBytes;

  WebhookFormat(int maxTextBytes) {
    this.maxTextBytes = maxTextBytes;
  }

  boolean supportsSigning() {
    return this == DINGTALK || this == FEISHU;
  }

  /** Escapes {@code text} so that it cannot mention or link, and truncates it to the limit. */
  String toPlainText(String text) {
    StringBuilder result = new StringBuilder();
    int remainingBytes = maxTextBytes - countBytes(ELLIPSIS);
    int previous = 0;
    for (int codePoint : text.codePoints().toArray()) {
      String escaped = escape(codePoint, previous);
      remainingBytes -= countBytes(escaped);
      if (remainingBytes < 0) {
        return result + ELLIPSIS;
      }
      result.append(escaped);
      previous = codePoint;
    }
    return result.toString();
  }

  /**
   * Mentions are written in angle brackets: {@code <!channel>}, {@code <users/all>}, {@code <@id>}
   * and {@code <at>}. Only Slack has an escape for them, so the others get full-width ones.
   */
  private String escape(int codePoint, int previous) {
    return switch (codePoint) {
      case '&' -> this == SLACK ? "&amp;" : "&";
      case '<' -> this == SLACK ? "&lt;" : "＜";
      case '>' -> this == SLACK ? "&gt;" : "＞";
      // Feishu reads [label](url) as a link.
      case '(' -> previous == ']' ? " (" : "(";
      // A backtick would end the code block that turns Google Chat's formatting off.
      case '`' -> this == GOOGLE_CHAT ? "'" : "`";
      default ->
          codePoint != '\n' && Character.isISOControl(codePoint)
              ? " "
              : Character.toString(codePoint);
    };
  }

  private static int countBytes(String text) {
    return text.getBytes(UTF_8).length;
  }

  /** Whether the {@code body} of a 2xx response means that the message was posted. */
  boolean isAccepted(String body) {
    Map<?, ?> fields = parseObject(body);
    return switch (this) {
      // The status decides, unless the URL is DingTalk's, WeCom's or Feishu's by mistake.
      case JSON, GOOGLE_CHAT ->
          (fields.get("errcode") == null || isZero(fields.get("errcode")))
              && !(fields.get("code") instanceof Number code && code.longValue() >= 400);
      case SLACK -> body.strip().equals("ok") || Boolean.TRUE.equals(fields.get("ok"));
      case DINGTALK, WECOM -> isZero(fields.get("errcode"));
      case FEISHU -> isZero(fields.get(fields.containsKey("code") ? "code" : "StatusCode"));
    };
  }

  private static boolean isZero(@Nullable Object code) {
    return String.valueOf(code).equals("0");
  }

  private static Map<?, ?> parseObject(String body) {
    try {
      return Json.read(body, Object.class) instanceof Map<?, ?> fields ? fields : Map.of();
    } catch (IllegalArgumentException notJson) {
      return Map.of();
    }
  }
}
