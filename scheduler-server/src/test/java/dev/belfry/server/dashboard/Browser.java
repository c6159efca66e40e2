package dev.belfry.server.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.openqa.selenium.By;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium, found on the PATH. Each step waits until the page allows it. */
final class Browser implements AutoCloseable {
  /** Chromium logs each response with an error status, which some tests provoke. */
  private static final String HTTP_ERROR = "Failed to load resource";

  private static Browser shared;

  final ChromeDriver driver;

  /** Skips the calling tests if Chromium is missing, unless CI=true. */
  private Browser() {
    Optional<File> chromium = findOnPath("chromium").or(() -> findOnPath("chromium-browser"));
    Optional<File> chromedriver = findOnPath("chromedriver");
    boolean installed = chromium.isPresent() && chromedriver.isPresent();
    String reason = "Browser tests need chromium and chromedriver on the PATH";
    assumeTrue(installed || "true".equals(System.getenv("CI")), reason);
    assertThat(installed).as(reason).isTrue();
    ChromeOptions options = new ChromeOptions().setBinary(chromium.orElseThrow());
    options.addArguments(
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-dev-shm-usage",
        "--window-size=1440,1000");
    if ("root".equals(System.getProperty("user.name"))) {
      options.addArguments("--no-sandbox");
    }
    options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, Level.SEVERE.getName()));
    ChromeDriverService service =
        new ChromeDriverService.Builder()
            .usingDriverExecutable(chromedriver.orElseThrow())
            .withEnvironment(Map.of("TZ", "Asia/Shanghai"))
            .withTimeout(Duration.ofMinutes(1))
            .build();
    driver = new ChromeDriver(service, options);
  }

  /** The one browser of this JVM. */
  static synchronized Browser getShared() {
    if (shared == null) {
      shared = new Browser();
      Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
    }
    return shared;
  }

  private static Optional<File> findOnPath(String program) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .map(directory -> new File(directory, program))
        .filter(File::canExecute)
        .findFirst();
  }

  /** Opens a page, signing in on the way. */
  void signIn(String url, String token) {
    driver.get(url);
    type("token", token);
    clickText("Sign in");
    waitForText(".account", " · ");
  }

  void type(String name, CharSequence text) {
    retryUntilSuccess(() -> {
      WebElement input = driver.findElement(By.name(name));
      input.clear();
      input.sendKeys(text);
    });
  }

  /** Clicks the first button or link with this text. */
  void clickText(String text) {
    click(By.xpath("(//main//button|//main//a)[normalize-space()='" + text + "']"));
  }

  void click(String selector) {
    click(By.cssSelector(selector));
  }

  private void click(By target) {
    retryUntilSuccess(() -> driver.findElement(target).click());
  }

  WebElement find(String selector) {
    return driver.findElement(By.cssSelector(selector));
  }

  Object runScript(String script) {
    return driver.executeScript(script);
  }

  /** Refreshes the page as its timer does, without waiting for the interval. */
  void refreshNow() {
    driver.executeAsyncScript(
        "import('/assets/refresh.js').then((module) => module.reloadContent()).then(arguments[0])");
  }

  void waitForValue(String name, String expected) {
    retryUntilSuccess(() ->
        assertThat(driver.findElement(By.name(name)).getDomProperty("value")).isEqualTo(expected));
  }

  /** Waits until the field is marked as invalid, and is described by an error with this text. */
  void waitForFieldError(String name, String text) {
    retryUntilSuccess(() -> {
      String errorId =
          find("[name='" + name + "'][aria-invalid]").getDomAttribute("aria-describedby");
      assertThat(find("#" + errorId).getText()).containsIgnoringCase(text);
    });
  }

  void waitForAbsence(String selector, String text) {
    retryUntilSuccess(() -> assertThat(find(selector).getText()).doesNotContain(text));
  }

  void waitForText(String selector, String... texts) {
    retryUntilSuccess(
        () -> assertThat(driver.findElement(By.cssSelector(selector)).getText()).contains(texts));
  }

  /** Script errors and breaches of the content security policy since the last call. */
  List<String> getErrors() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .map(LogEntry::getMessage)
        .filter(message -> !message.contains(HTTP_ERROR))
        .toList();
  }

  static void retryUntilSuccess(Runnable step) {
    Awaitility.await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(30))
        .atMost(Duration.ofSeconds(60))
        .ignoreExceptionsInstanceOf(WebDriverException.class)
        .untilAsserted(step::run);
  }

  @Override
  public void close() {
    driver.quit();
  }
}
