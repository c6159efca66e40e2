package dev.belfry.server.webhook;

import java.net.URI;
import org.jspecify.annotations.Nullable;

/** Where and how alerts are posted. The URL and the signing secret are both credentials. */
public record WebhookSettings(URI url, WebhookFormat format, @Nullable String signingSecret) {
  public WebhookSettings {
    if (signingSecret != null && !format.supportsSigning()) {
      throw new IllegalArgumentException("signing-secret needs the format dingtalk or feishu");
    }
  }

  @Override
  public String toString() {
    return "WebhookSettings[" + format + "]";
  }
}
