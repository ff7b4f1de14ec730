package io.mqlab.study.shrink;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.result.run.RunResult;
import io.mqlab.study.compare.MadeUpRun;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ShrinkerTest {
  private static final Set<String> LOSS = Set.of("lost");

  @Test
  void aRunShowsTheFailureOnlyIfItFailed() {
    assertThat(Shrinker.shows(withCriticalFinding("fail"), LOSS)).contains(true);
    assertThat(Shrinker.shows(withCriticalFinding("fail"), Set.of("other"))).contains(false);
    assertThat(Shrinker.shows(withCriticalFinding("pass"), LOSS)).contains(false);
    assertThat(Shrinker.shows(withCriticalFinding("unknown"), LOSS)).isEmpty();
  }

  @Test
  void runsThatProvedNothingAreNotToldAsCleanOnesOrAsLackOfTime() {
    assertThat(Shrinker.aboutRepeats(0, 0, 5, LOSS)).endsWith("; 5 of them proved nothing.");
  }

  private static RunResult withCriticalFinding(String verdict) {
    return new MadeUpRun()
        .with("/verdict", verdict)
        .with("/findings", List.of(Map.of("rule", "lost", "severity", "critical")))
        .result();
  }
}
