package dev.belfry.server.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.jdbc.internal.admin.PostgresServerStore;
import dev.belfry.model.Key;
import dev.belfry.model.KeyQuery;
import dev.belfry.model.Role;
import dev.belfry.model.StoredJob;
import dev.belfry.model.StoredTrigger;
import dev.belfry.model.TokenRequest;
import dev.belfry.server.access.Access;
import dev.belfry.server.access.Caller;
import dev.belfry.server.api.ApiServer;
import dev.belfry.server.api.TestService;
import dev.belfry.server.dashboard.web.Links;
import dev.belfry.server.document.Document;
import dev.belfry.server.jobsfile.Attachments;
import dev.belfry.server.jobsfile.JobsFile;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.regex.Pattern;

/** A test's cluster, whose server shows the dashboard. */
class TestDashboard extends TestService {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  @Override
  public String serve() {
    return "http://127.0.0.1:"
        + serve(new ApiServer.Options(0, ADMIN_TOKEN), new Dashboard(null)).port();
  }

  /** Declares what a jobs file says. */
  void declare(String yaml) {
    store()
        .definitions()
        .apply(
            JobsFile.parse(Document.parse("test", yaml), null, Attachments.NONE)
                .change(store(), false));
  }

  StoredJob getJob(String name) {
    return store().catalog().job(Key.of(name)).orElseThrow();
  }

  List<StoredTrigger> getTriggers(String job) {
    return store().catalog().triggers(KeyQuery.ALL.ofJob(Key.of(job)));
  }

  String createToken(Role role) {
    return new Access(new PostgresServerStore(store()), ADMIN_TOKEN)
        .operations(Caller.ADMIN)
        .tokens()
        .create(TokenRequest.of(role + "-token", role))
        .secret();
  }

  User anonymous() {
    return new User(url(), "", "");
  }

  User signIn(String token) {
    Answer answer = anonymous().post("/sign-in", "token", token);
    assertThat(answer.status()).isEqualTo(303);
    String cookie = answer.headers().firstValue("Set-Cookie").orElseThrow().split(";", 2)[0];
    return new User(
        url(),
        cookie,
        getInputValue(new User(url(), cookie, "").get("/ui/calendars").text(), "csrf"));
  }

  /** The value of a page's first input with this name. */
  static String getInputValue(String page, String name) {
    java.util.regex.Matcher input =
        Pattern.compile("name=\"" + name + "\" value=\"([^\"]*)\"").matcher(page);
    assertThat(input.find()).as("an input %s", name).isTrue();
    return input.group(1).replace("&quot;", "\"");
  }

  /** Stands in for a browser where no script is needed. */
  record User(String url, String cookie, String csrf, List<String> headers) {
    User(String url, String cookie, String csrf) {
      this(url, cookie, csrf, List.of());
    }

    User withHeader(String name, String value) {
      return new User(url, cookie, csrf, List.of(name, value));
    }

    Answer get(String path) {
      return send(HttpRequest.newBuilder(URI.create(url + path)));
    }

    /** The text of a page that must load. */
    String getPage(String path) {
      Answer answer = get(path);
      assertThat(answer.status()).as("%s: %s", path, answer.text()).isEqualTo(200);
      return answer.text();
    }

    Answer post(String path, Object... pairs) {
      return send(
          HttpRequest.newBuilder(URI.create(url + path))
              .header("Content-Type", "application/x-www-form-urlencoded")
              .POST(
                  HttpRequest.BodyPublishers.ofString(
                      Links.withQuery("?csrf=" + csrf, pairs).substring(1))));
    }

    /** Posts a form that must be accepted. */
    void submit(String path, Object... pairs) {
      Answer answer = post(path, pairs);
      assertThat(answer.status()).as(answer.text()).isEqualTo(303);
    }

    private Answer send(HttpRequest.Builder request) {
      if (!headers.isEmpty()) {
        request.header(headers.get(0), headers.get(1));
      }
      HttpResponse<String> reply =
          HTTP.sendAsync(
                  request.header("Cookie", cookie).build(), HttpResponse.BodyHandlers.ofString())
              .join();
      return new Answer(reply.statusCode(), reply.body(), reply.headers());
    }
  }
}
