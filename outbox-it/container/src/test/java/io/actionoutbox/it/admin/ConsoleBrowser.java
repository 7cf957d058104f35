package io.actionoutbox.it.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.actionoutbox.it.harness.TestServer;
import java.io.File;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** An operator at the Chromium that is on the PATH. Naming both programs keeps Selenium offline. */
final class ConsoleBrowser implements AutoCloseable {
  private static final int MOST_TAB_STOPS = 80;

  private final ChromeDriver driver;
  private final URI console;

  ConsoleBrowser(String app) {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(onPath("chromium"))
            .addArguments("--headless", "--disable-gpu", "--disable-quic", "--no-first-run")
            .addArguments("--disable-background-networking", "--disable-component-update")
            .addArguments("--disable-sync", "--disable-dev-shm-usage", "--window-size=1280,900");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    options.setCapability(ChromeOptions.LOGGING_PREFS, Map.of(LogType.BROWSER, "ALL"));
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder().usingDriverExecutable(onPath("chromedriver")).build(),
            options);
    console = TestServer.uri(app + "/outbox/");
    // The browser answers the challenge from the address, and remembers the login after that.
    String login = TestServer.OPERATOR.name() + ":" + TestServer.OPERATOR.password();
    driver.get(console.resolve("../locked.html").toString().replace("://", "://" + login + "@"));
  }

  private static File onPath(String program) {
    return Arrays.stream(System.getenv("PATH").split(File.pathSeparator, -1))
        .map(directory -> new File(directory, program))
        .filter(File::canExecute)
        .findFirst()
        .orElseThrow(
            () -> new AssertionError(program + " is not on the PATH, but -Pbrowser needs it"));
  }

  void open(String page) {
    driver.get("about:blank");
    driver.get(console + "#" + page);
    awaitText("h1", "");
  }

  /** Clicks the link or button with this label, inside the innermost part that shows a text. */
  void click(String near, String label) {
    String control = "*[self::a or self::button][normalize-space()='" + label + "']";
    By target = By.xpath("(//*[contains(., '%s')][.//%s])[last()]//%2$s".formatted(near, control));
    eventually(() -> driver.findElement(target).click());
  }

  void type(CharSequence... keys) {
    new Actions(driver).sendKeys(keys).perform();
  }

  void replaceText(String selector, String text) {
    WebElement field = driver.findElement(By.cssSelector(selector));
    field.clear();
    field.sendKeys(text);
  }

  /** The page's colours when the system prefers a scheme, as "text on background". */
  String coloursWhen(String scheme) {
    driver.executeCdpCommand(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
    WebElement body = driver.findElement(By.tagName("body"));
    return body.getCssValue("color") + " on " + body.getCssValue("background-color");
  }

  String focused() {
    return driver.switchTo().activeElement().getAccessibleName();
  }

  void tabTo(String label) {
    for (int stop = 0; stop < MOST_TAB_STOPS && !focused().equals(label); stop++) {
      type(Keys.TAB);
    }
    assertThat(focused()).isEqualTo(label);
  }

  void awaitText(String selector, String text) {
    eventually(() -> assertThat(texts(selector)).anyMatch(shown -> shown.contains(text)));
  }

  void awaitExactly(String selector, String... texts) {
    eventually(() -> assertThat(texts(selector)).containsExactly(texts));
  }

  void awaitNo(String selector) {
    eventually(() -> assertThat(texts(selector)).isEmpty());
  }

  List<String> texts(String selector) {
    return driver.findElements(By.cssSelector(selector)).stream().map(WebElement::getText).toList();
  }

  /** What scripts threw, the policy blocked or the server refused since the last call. */
  List<String> errors() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .filter(entry -> entry.getLevel().intValue() >= Level.WARNING.intValue())
        .map(LogEntry::getMessage)
        .filter(message -> !message.contains("/favicon.ico")) // Of the page of the login.
        .toList();
  }

  private static void eventually(Runnable step) {
    Client.soon().ignoreExceptionsInstanceOf(WebDriverException.class).untilAsserted(step::run);
  }

  @Override
  public void close() {
    driver.quit();
  }
}
