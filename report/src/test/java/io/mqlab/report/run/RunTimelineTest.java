package io.mqlab.report.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.check.History;
import io.mqlab.check.HistoryWriter;
import io.mqlab.check.Op;
import io.mqlab.report.history.HistoryTimeline;
import io.mqlab.report.history.RunTimeline;
import io.mqlab.report.history.TestHistories;
import io.mqlab.store.run.RunFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunTimelineTest {
  @Test
  void aRunWithNoLogCheckOpensOnTheFirstTruncatedMessageAndNotOnAnExpiredOne(@TempDir Path temp)
      throws IOException {
    List<Op> ops = TestHistories.losing(-1, 100, 1);
    ops.add(Op.invoke(99, "read-log", null));
    ops.add(Op.ok(99, "read-log", LongStream.range(2, 100).filter(it -> it != 4).boxed().toList()));
    TestRun run = TestRun.failing();
    run.checks.remove("log");
    RunFolder folder = run.writeTo(temp.resolve("run"));
    try (HistoryWriter writer = HistoryWriter.create(folder.history())) {
      ops.forEach(writer::append);
    }

    History history = History.read(folder.history());
    int acknowledgement =
        IntStream.range(0, history.size())
            .filter(at -> history.type(at) == Op.Type.OK && history.f(at).equals("enqueue"))
            .filter(at -> Long.valueOf(4).equals(history.value(at)))
            .findFirst()
            .orElseThrow();
    assertThat(RunTimeline.of(folder, run.result()))
        .contains(HistoryTimeline.of(history, List.of(acknowledgement, history.size() - 1)));
  }
}
