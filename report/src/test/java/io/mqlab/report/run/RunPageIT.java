package io.mqlab.report.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.mqlab.report.Browser.Scheme;
import io.mqlab.report.InBrowser;
import io.mqlab.store.run.RunFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;

/** Leaves its screenshots in {@code target/screenshots}. */
class RunPageIT extends InBrowser {

  private static final int DESKTOP = 1100;
  private static final int PHONE = 390;

  @TempDir Path temp;

  static Stream<Arguments> runs() {
    String latencies = "Publish latency,End-to-end latency";
    String cluster = "Throughput," + latencies + ",Nodes,By percentile,CPU,Resident memory";
    return Stream.of(
        Arguments.of("pass", TestRun.passing(), cluster),
        Arguments.of("fail", TestRun.failing(), cluster),
        Arguments.of("unknown", TestRun.unknown(), "Throughput"),
        Arguments.of("url", TestRun.onUsersCluster(), "Throughput," + latencies + ",By percentile"),
        Arguments.of(
            "producer", TestRun.producerOnly(), "Throughput,Publish latency,By percentile"),
        Arguments.of("consumer", TestRun.consumerOnly(), "Throughput"),
        Arguments.of("long", TestRun.lasting(2), cluster));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("runs")
  void drawsWhatWasMeasuredInLightAndDarkAndOnAPhone(String name, TestRun run, String charts) {
    open(run);
    assertThat(String.join(",", texts(".chart .heading b"))).isEqualTo(charts);
    assertEveryChartHasItsColour();
    Object paper = browser.evaluate("getComputedStyle(document.body).backgroundColor");
    browser.screenshot(SCREENSHOTS.resolve(name + "-light.png"));

    browser.prefer(Scheme.DARK);
    assertThat(browser.evaluate("getComputedStyle(document.body).backgroundColor"))
        .isNotEqualTo(paper);
    assertEveryChartHasItsColour();
    browser.screenshot(SCREENSHOTS.resolve(name + "-dark.png"));

    browser.resize(PHONE);
    assertThat(browser.evaluate("document.documentElement.scrollWidth")).isEqualTo((long) PHONE);
    browser.screenshot(SCREENSHOTS.resolve(name + "-phone.png"));
  }

  @Test
  void marksLossesOnlyWhenThereWereSome() {
    open(TestRun.failing());
    assertThat(pixels(0, "bad")).isGreaterThan(1000);
    assertThat(pixels(1, "bad")).isGreaterThan(100);

    open(TestRun.passing(), "other");
    assertThat(pixels(0, "bad") + pixels(1, "bad")).isZero();
  }

  @Test
  void chartsShareTheirCursorAndZoom() {
    open(TestRun.failing());
    WebElement throughput = plotInView(1);
    int at9s = throughput.getSize().getWidth() * 9 / 33 - throughput.getSize().getWidth() / 2;

    new Actions(browser.driver()).moveToElement(throughput, at9s, 0).perform();
    assertThat(texts(".tooltip").get(0))
        .contains("n2 was cut off", "2,140 lost: acknowledged by n2", "stale leader, partitioned")
        .contains("acknowledged400/s", "received0.0/s");
    assertThat(
            browser.evaluate(
                "[...new Set(timeView.plots.map(p => Math.round(p.cursor.left)))].length"))
        .isEqualTo(1L);

    String spans = "[...new Set(timeView.plots.map(p => Math.round(p.scales.x.min / 1000)))]";
    new Actions(browser.driver()).clickAndHold().moveByOffset(200, 0).release().perform();
    assertThat(browser.evaluate(spans)).isEqualTo(List.of(9L));
    new Actions(browser.driver()).doubleClick(throughput).perform();
    assertThat(browser.evaluate(spans)).isEqualTo(List.of(0L));
  }

  @Test
  void chartsAreReadAndZoomedByKeyboard() {
    open(TestRun.failing());
    for (String chart : List.of("#timeline figure:nth-of-type(2) .uplot", "#percentiles .uplot")) {
      WebElement plot = browser.driver().findElement(By.cssSelector(chart));
      String span =
          "plots.map(it => it[1]).filter(it => it.root.matches('%s')).map(it => it.scales.x.max - it.scales.x.min)[0]"
              .formatted(chart);
      double whole = ((Number) browser.evaluate(span)).doubleValue();
      browser.driver().executeScript("arguments[0].focus()", plot);
      browser.awaitPaint();

      plot.sendKeys(Keys.HOME);
      String first = texts(".tooltip:not([hidden])").get(0);
      plot.sendKeys(Keys.ARROW_RIGHT, "+");
      assertThat(texts(".tooltip:not([hidden])").get(0))
          .isNotEqualTo(first)
          .containsPattern("\\d ms");
      assertThat(((Number) browser.evaluate(span)).doubleValue())
          .isCloseTo(whole / 2, within(whole / 100));
      plot.sendKeys("0");
      assertThat(((Number) browser.evaluate(span)).doubleValue()).isEqualTo(whole);
    }
  }

  @Test
  void onAPhoneChartsAnswerToTouchAndTablesKeepTheirHeadings() {
    RunFolder folder = TestRun.failing().writeTo(temp.resolve("run"));
    folder.write(folder.report(), TestRun.page(folder));
    browser.open(folder.report(), Scheme.LIGHT, PHONE);
    plotInView(1);
    double y =
        ((Number) browser.evaluate("timeView.plots[1].over.getBoundingClientRect().top + 20"))
            .doubleValue();

    touch("touchStart", y, 200);
    assertThat(texts(".tooltip:not([hidden])").get(0)).contains("acknowledged");
    touch("touchStart", y, 200, 240);
    touch("touchMove", y, 160, 280);
    touch("touchEnd", y);
    assertThat(
            browser.evaluate(
                "Math.round(timeView.whole[1] / (timeView.zoom[1] - timeView.zoom[0]))"))
        .isEqualTo(3L);

    assertThat(
            browser.evaluate(
                """
                [...document.querySelectorAll('.cards td:not(:empty)')]
                  .filter(it => it.dataset.title && !getComputedStyle(it, '::before').content.includes(it.dataset.title))
                  .length\
                """))
        .isEqualTo(0L);
    assertThat(
            browser.evaluate(
                "[...document.querySelectorAll('details.fold')].map(it => it.open =="
                    + " it.querySelectorAll('dt').length <= 6)"))
        .asInstanceOf(InstanceOfAssertFactories.LIST)
        .containsOnly(true);
    assertThat(texts("details.fold:not([open])")).isNotEmpty();
    assertThat(
            browser.evaluate(
                "roomyLabels(plots[0][1], [0, 1, 2].map(at => ({at: at + timeView.zoom[0], label:"
                    + " 'a long label'}))).filter(it => it).length"))
        .isEqualTo(1L);
  }

  private static void touch(String type, double y, int... xs) {
    List<Map<String, Object>> points =
        IntStream.range(0, xs.length)
            .<Map<String, Object>>mapToObj(id -> Map.of("x", xs[id], "y", y, "id", id))
            .toList();
    browser
        .driver()
        .executeCdpCommand("Input.dispatchTouchEvent", Map.of("type", type, "touchPoints", points));
    browser.awaitPaint();
  }

  @Test
  void hostileTextStaysText() {
    open(TestRun.saying(TestRun.HOSTILE));
    WebElement throughput = plotInView(1);
    int at28s = throughput.getSize().getWidth() * 28 / 33 - throughput.getSize().getWidth() / 2;
    new Actions(browser.driver()).moveToElement(throughput, at28s, 0).perform();

    assertThat(browser.driver().getTitle()).isEqualTo("FAIL: " + TestRun.HOSTILE + " - mqlab");
    assertThat(texts("img")).isEmpty();
    assertThat(texts("script")).hasSize(2);
    assertThat(texts("#reason")).containsExactly("reason " + TestRun.HOSTILE);
    assertThat(
            texts(
                "#conditions, #findings, #faults, #send-errors, #checks, #readings, #settings,"
                    + " #environment, .tooltip"))
        .hasSize(9)
        .allSatisfy(text -> assertThat(text).contains(TestRun.HOSTILE));
    browser.resize(PHONE);
    assertThat(browser.evaluate("document.documentElement.scrollWidth")).isEqualTo((long) PHONE);
  }

  @Test
  void thePolicyRefusesAScriptThatIsNotThePagesOwn() {
    RunFolder folder = TestRun.passing().writeTo(temp.resolve("run"));
    String intruder = "<script>document.title = 'ran'</script>";
    folder.write(folder.report(), TestRun.page(folder).replace("</main>", intruder));
    browser.open(folder.report(), Scheme.LIGHT, DESKTOP);

    assertThat(browser.driver().getTitle()).startsWith("PASS");
    assertThat(browser.console()).singleElement().asString().contains("Content Security Policy");
  }

  @Test
  void theBrowserNoticesARequestAndAnError() throws IOException {
    Path page = Files.writeString(temp.resolve("page.html"), "<img src='absent.png'>");
    browser.open(page, Scheme.LIGHT, DESKTOP);

    assertThat(browser.requests()).singleElement().asString().endsWith("/absent.png");
    assertThat(browser.console()).isNotEmpty();
  }

  @Test
  void copiesTheReason() {
    TestRun run = TestRun.failing();
    open(run);
    browser.driver().setPermission("clipboard-read", "granted");

    browser.driver().findElement(By.cssSelector("#verdict button")).click();

    assertThat(browser.evaluate("navigator.clipboard.readText()")).isEqualTo(run.reason);
  }

  @Test
  void printsInDarkInkEvenForAReaderWhoPrefersDark() {
    open(TestRun.failing());
    Object lightInk = browser.evaluate("colour('ink')");
    browser.prefer(Scheme.DARK);
    browser.evaluate("addEventListener('beforeprint', () => (window.printedInk = colour('ink')))");

    browser.print(SCREENSHOTS.resolve("fail.pdf"));

    assertThat(browser.evaluate("printedInk")).isEqualTo(lightInk);
    assertThat(browser.evaluate("colour('ink')")).isNotEqualTo(lightInk);
  }

  private void open(TestRun run) {
    open(run, "20260314-092653-" + run.mode + "-kafka");
  }

  private void open(TestRun run, String folderName) {
    RunFolder folder = run.writeTo(temp.resolve(folderName));
    folder.write(folder.report(), TestRun.page(folder));
    browser.open(folder.report(), Scheme.LIGHT, DESKTOP);
  }

  private static WebElement plotInView(int index) {
    browser.evaluate("document.getElementById('timeline').scrollIntoView()");
    browser.awaitPaint();
    return browser.driver().findElements(By.className("u-over")).get(index);
  }

  // The first chart is the lanes of events. Each other has blue or orange, in the scheme in force.
  private static void assertEveryChartHasItsColour() {
    for (int chart = 1; chart < texts(".chart").size(); chart++) {
      assertThat(pixels(chart, "blue") + pixels(chart, "orange"))
          .as("coloured pixels of chart %d", chart)
          .isGreaterThan(50);
    }
  }

  private static long pixels(int chart, String colour) {
    return (Long)
        browser
            .driver()
            .executeScript(
                """
                const shown = document.querySelectorAll('.uplot canvas')[arguments[0]];
                const ctx = new OffscreenCanvas(shown.width, shown.height).getContext('2d');
                ctx.drawImage(shown, 0, 0);
                const rgba = ctx.getImageData(0, 0, shown.width, shown.height).data;
                const hex = getComputedStyle(document.body).getPropertyValue('--' + arguments[1]);
                const wanted = hex.match(/\\w\\w/g).map(pair => parseInt(pair, 16));
                let count = 0;
                for (let i = 0; i < rgba.length; i += 4) {
                  const same = wanted.every((part, j) => Math.abs(rgba[i + j] - part) < 8);
                  if (same && rgba[i + 3] > 128) count++;
                }
                return count;
                """,
                chart,
                colour);
  }

  private static List<String> texts(String selector) {
    return browser.driver().findElements(By.cssSelector(selector)).stream()
        .map(element -> element.getDomProperty("textContent"))
        .toList();
  }
}
