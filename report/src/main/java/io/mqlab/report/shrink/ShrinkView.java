package io.mqlab.report.shrink;

import io.mqlab.check.Verdict;
import io.mqlab.report.ResultView;
import io.mqlab.report.Summary;
import io.mqlab.report.page.Heading;
import io.mqlab.report.page.Tone;
import io.mqlab.result.study.ShrinkResult;
import io.mqlab.store.run.RunFolder;
import java.util.Optional;

/** The smallest timeline that {@code shrink} found. Its runs have pages, and it has none. */
public record ShrinkView(ShrinkResult result, RunFolder folder) implements ResultView {
  @Override
  public void summarize(Summary out) {
    // Its verdict says that shrinking worked, and would read as the run's.
    out.opening(
        new Heading(
            result.verdict() == Verdict.PASS ? "SHRUNK" : result.verdict().name(), Tone.DOUBTFUL),
        result.reason());
    result.timeline().forEach(step -> out.line("  " + step));
    out.path("Run it", "mqlab run " + folder.path().resolve(ShrinkResult.SCENARIO_FILE));
  }

  @Override
  public Optional<String> page() {
    return Optional.empty();
  }
}
