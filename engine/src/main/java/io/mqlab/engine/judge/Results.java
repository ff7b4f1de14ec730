package io.mqlab.engine.judge;

import io.mqlab.api.result.Crew;
import io.mqlab.api.result.RunResult;
import io.mqlab.api.scenario.Scenario;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Puts a judged run into the form of {@code result.json}. */
public final class Results {
  private Results() {}

  public static RunResult of(
      Scenario scenario,
      Observations seen,
      Judge judge,
      String runId,
      String client,
      @Nullable Crew crew,
      Map<String, String> settings,
      Map<String, String> environment) {
    Map<String, Long> sendErrors = new LinkedHashMap<>();
    seen.measured()
        .errors()
        .forEach(error -> sendErrors.put(error.example().name(), error.count()));
    return new RunResult(
        RunResult.FORMAT,
        judge.verdict(),
        judge.reason(),
        scenario.mode(),
        scenario.name(),
        scenario.target().toString(),
        client,
        scenario.cluster().timeouts(),
        runId,
        scenario.seed(),
        seen.start().truncatedTo(ChronoUnit.MILLIS).toString(),
        seen.phases(),
        seen.account().counts(),
        seen.operations().map(Observations.Operations::result).orElse(null),
        Rates.of(scenario, seen),
        seen.measured().measured().latencies(),
        scenario.load().warmup().isZero() ? null : seen.measured().warmup().latencies(),
        Rates.cpuCost(scenario, seen),
        seen.stress().orElse(null),
        seen.backlog().orElse(null),
        crew,
        seen.faults(),
        seen.account().losses(),
        seen.cluster().nodes(),
        sendErrors,
        judge.checks(),
        judge.findings(),
        settings,
        scenario.settings().files().isEmpty() ? null : scenario.settings().files(),
        environment);
  }
}
