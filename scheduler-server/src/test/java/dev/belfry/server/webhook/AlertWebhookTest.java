package dev.belfry.server.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.internal.json.Json;
import dev.belfry.model.Alert;
import dev.belfry.server.builtin.HttpSender;
import dev.belfry.server.builtin.MockHttpServer;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class AlertWebhookTest {
  @AutoClose private static final MockHttpServer SERVICE = new MockHttpServer();
  @AutoClose private static final HttpSender SENDER = new HttpSender(false);

  private static Alert createAlert(String message) {
    return new Alert(7, Alert.Type.NODE_LOST, Instant.EPOCH, message, null, null, null);
  }

  private static WebhookRequest createRequest(WebhookFormat format, String secret, String message) {
    URI url = URI.create("http://" + SERVICE.getAddress() + "/send?access_token=t");
    return WebhookRequest.create(
        new WebhookSettings(url, format, secret),
        "c",
        createAlert(message),
        Instant.ofEpochSecond(100));
  }

  private static Map<?, ?> parseBody(String body) {
    return Json.read(body, Map.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SLACK | {"text": "Belfry (c): &lt;all&gt; &amp; [a] (b) `", "mrkdwn": false, "unfurl_links": false}
          GOOGLE_CHAT | {"text": "```\\nBelfry (c): ＜all＞ & [a] (b) '\\n```"}
          DINGTALK | {"msgtype": "text", "text": {"content": "Belfry (c): ＜all＞ & [a] (b) `"}}
          WECOM | {"msgtype": "text", "text": {"content": "Belfry (c): ＜all＞ & [a] (b) `"}}
          FEISHU | {"msg_type": "text", "content": {"text": "Belfry (c): ＜all＞ & [a] (b) `"}}
          """)
  void eachServiceGetsItsOwnBodyWithMarkupEscaped(WebhookFormat format, String expected) {
    assertThat(parseBody(createRequest(format, null, "<all> & [a](b) `").body()))
        .isEqualTo(parseBody(expected));
  }

  @Test
  void theJsonFormatCarriesTheAlertsFields() {
    assertThat(createRequest(WebhookFormat.JSON, null, "<all>").body())
        .contains(
            "\"id\":7",
            "\"count\":1",
            "\"type\":\"NODE_LOST\"",
            "\"message\":\"<all>\"",
            "\"cluster\":\"c\"",
            "\"text\":\"Belfry (c): ＜all＞\"");
  }

  /** The expected signatures were computed with Python's hmac module. */
  @Test
  void dingTalkIsSignedInTheQueryAndFeishuInTheBody() {
    assertThat(createRequest(WebhookFormat.DINGTALK, "demo", "m").url().getRawQuery())
        .isEqualTo(
            "access_token=t&timestamp=100000&sign=E630T7hSCE9OkfMyFShhl6y7ipBq9XKXb1ji7Gkm%2F5Y%3D");
    assertThat(createRequest(WebhookFormat.FEISHU, "demo", "m").body())
        .contains(
            "\"timestamp\":\"100\"", "\"sign\":\"jquNHnVOwmDRfw+vqTIrY5dooJAgi5EcRtLsQE4wfXg=\"");
  }

  @ParameterizedTest
  @EnumSource(names = {"SLACK", "GOOGLE_CHAT", "DINGTALK", "WECOM", "FEISHU"})
  void aLongMessageIsTruncatedBetweenCharacters(WebhookFormat format) {
    for (String unit : new String[] {"付", "😀", "\"", "\u0001", "&"}) {
      String message = unit.repeat(30_000);
      assertThat(createRequest(format, null, message).body().getBytes(UTF_8))
          .hasSizeLessThan(20_000);
      String text = format.toPlainText(message);
      assertThat(text).matches("(?:付|😀|\"| |&amp;|&)++…");
      if (format == WebhookFormat.WECOM) {
        assertThat(text.getBytes(UTF_8)).hasSizeBetween(2_040, 2_048);
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          JSON | 200 | thanks | true
          JSON | 200 | {"code": 200} | true
          JSON | 200 | {"errcode": 40008} | false
          JSON | 200 | {"code": 19002, "msg": "params error"} | false
          JSON | 302 | moved | false
          SLACK | 200 | ok | true
          SLACK | 200 | {"ok": false} | false
          SLACK | 404 | no_service | false
          GOOGLE_CHAT | 200 | {"name": "spaces/a/messages/b"} | true
          GOOGLE_CHAT | 429 | {"error": {"code": 429}} | false
          DINGTALK | 200 | {"errcode": 0, "errmsg": "ok"} | true
          DINGTALK | 200 | {"errcode": 310000, "errmsg": "sign not match"} | false
          WECOM | 200 | {"errcode": 0, "errmsg": "ok"} | true
          WECOM | 200 | {"errcode": 45009} | false
          WECOM | 200 | <html>Sign in</html> | false
          FEISHU | 200 | {"code": 0, "msg": "success"} | true
          FEISHU | 200 | {"code": 19021} | false
          """)
  void aRejectionThrowsSoThatTheAlertIsRetried(
      WebhookFormat format, int status, String body, boolean accepted) throws Exception {
    String path = "/" + UUID.randomUUID();
    URI url = URI.create(SERVICE.addResponse(path, status, body));
    AlertWebhook webhook = new AlertWebhook(SENDER, new WebhookSettings(url, format, null), "c");
    if (accepted) {
      webhook.alert(createAlert("m"));
    } else {
      assertThatThrownBy(() -> webhook.alert(createAlert("m")))
          .isInstanceOf(IOException.class)
          .hasMessageContainingAll("answered " + status, body);
    }
    assertThat(SERVICE.requests).filteredOn(request -> request.target().equals(path)).hasSize(1);
  }

  @Test
  void anErrorPageThatRepeatsTheUrlIsRedacted() {
    String target = "/path-token?key=query-token";
    URI url =
        URI.create(SERVICE.addResponse("/path-token", 404, "No " + target) + "?key=query-token");
    WebhookSettings settings = new WebhookSettings(url, WebhookFormat.WECOM, null);
    assertThatThrownBy(() -> new AlertWebhook(SENDER, settings, "c").alert(createAlert("m")))
        .hasMessageEndingWith("No /[secret]?key=[secret]");
  }
}
