package io.mqlab.report.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.check.CheckResult;
import io.mqlab.check.HistoryWriter;
import io.mqlab.check.Op;
import io.mqlab.check.Verdict;
import io.mqlab.report.Browser;
import io.mqlab.report.Browser.Scheme;
import io.mqlab.report.history.TestHistories;
import io.mqlab.report.history.TimelineInBrowser;
import io.mqlab.store.run.RunFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;

class RunTimelineIT {
  @TempDir Path temp;

  @Test
  void aRunsReportOpensItsTimelineOnTheFirstLostMessage() throws IOException {
    assertThat(detailOf(TestHistories.losing(1_205, 3_000, 6))).contains("enqueue 1205\n");
  }

  @Test
  void orElseOnTheFirstThatLeftTheLog() throws IOException {
    List<Op> ops = TestHistories.losing(-1, 100, 1);
    List<Long> kept = LongStream.range(0, 100).filter(it -> it != 4).boxed().toList();
    Map<String, Object> places =
        Map.of("partitions", List.of(Map.of("offsets", kept)), "starts", List.of());
    ops.add(Op.invoke(99, "read-log", null));
    ops.add(new Op(Op.Type.OK, 99L, "read-log", kept, Op.NO_TIME, places));
    assertThat(detailOf(ops)).contains("enqueue 4\n");
  }

  @Test
  void aDamagedHistoryDoesNotCostTheReport() throws IOException {
    RunFolder folder = TestRun.failing().writeTo(temp.resolve("run"));
    Files.writeString(folder.history(), "{:type :ok}\n");
    assertThat(TestRun.page(folder)).contains("The history is not drawn", "Message account");
  }

  private String detailOf(List<Op> ops) throws IOException {
    TestRun run = TestRun.failing();
    run.checks.put("log", new CheckResult(Verdict.FAIL, "12 were truncated.", Map.of()));
    RunFolder folder = run.writeTo(temp.resolve("run"));
    try (HistoryWriter writer = HistoryWriter.create(folder.history())) {
      ops.forEach(writer::append);
    }
    try (Browser browser = new Browser()) {
      browser.open(Files.writeString(folder.report(), TestRun.page(folder)), Scheme.LIGHT, 1100);
      TimelineInBrowser.awaitDrawn(browser);
      browser.screenshot(Path.of("target", "screenshots", "run-" + ops.size() + ".png"));
      assertThat(browser.console()).isEmpty();
      return browser.driver().findElement(By.className("history-detail")).getText();
    }
  }
}
