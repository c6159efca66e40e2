package dev.belfry.server.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.internal.json.Json;
import dev.belfry.model.Alert;
import java.net.URI;
import java.net.URLEncoder;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The URL and the JSON body that post one alert. */
record WebhookRequest(URI url, String body) {
  private static final String HMAC = "HmacSHA256";

  /** {@code now} is the time that is signed. Services reject a signature after an hour. */
  static WebhookRequest create(WebhookSettings settings, String cluster, Alert alert, Instant now) {
    String text = settings.format().toPlainText("Belfry (" + cluster + "): " + alert.message());
    Map<Object, Object> body =
        new LinkedHashMap<>(
            switch (settings.format()) {
              case JSON -> Map.of("cluster", cluster, "text", text, "count", alert.count());
              case SLACK -> Map.of("text", text, "mrkdwn", false, "unfurl_links", false);
              case GOOGLE_CHAT -> Map.of("text", "```\n" + text + "\n```");
              case DINGTALK, WECOM -> Map.of("msgtype", "text", "text", Map.of("content", text));
              case FEISHU -> Map.of("msg_type", "text", "content", Map.of("text", text));
            });
    URI url = settings.url();
    String secret = settings.signingSecret();
    if (settings.format() == WebhookFormat.JSON) {
      body.putAll((Map<?, ?>) Json.read(Json.write(alert), Object.class));
    } else if (secret != null && settings.format() == WebhookFormat.DINGTALK) {
      long timestamp = now.toEpochMilli();
      String signature = URLEncoder.encode(sign(secret, timestamp + "\n" + secret), UTF_8);
      String separator = url.getRawQuery() == null ? "?" : "&";
      url = URI.create(url + separator + "timestamp=" + timestamp + "&sign=" + signature);
    } else if (secret != null) {
      // Feishu uses as the key what DingTalk uses as the message, and signs no bytes.
      String timestamp = Long.toString(now.getEpochSecond());
      body.put("timestamp", timestamp);
      body.put("sign", sign(timestamp + "\n" + secret, ""));
    }
    return new WebhookRequest(url, Json.write(body));
  }

  private static String sign(String key, String message) {
    try {
      Mac mac = Mac.getInstance(HMAC);
      mac.init(new SecretKeySpec(key.getBytes(UTF_8), HMAC));
      return Base64.getEncoder().encodeToString(mac.doFinal(message.getBytes(UTF_8)));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(HMAC + " is unavailable", e);
    }
  }
}
