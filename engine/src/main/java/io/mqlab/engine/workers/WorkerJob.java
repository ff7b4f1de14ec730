package io.mqlab.engine.workers;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.engine.run.shard.ShardConfig;
import io.mqlab.store.run.Json;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.ScenarioBundle;
import java.util.ArrayList;
import java.util.List;

/**
 * What workers are sent to do.
 *
 * @param terms those of shard 0
 */
public record WorkerJob(ResolvedScenario resolved, ScenarioBundle parcel, ShardConfig terms) {
  int shards() {
    return terms.shard().count();
  }

  /** The parcel, on one line. It holds secrets, so it must never be an argument. */
  byte[] sealed() {
    return (Json.line(parcel) + "\n").getBytes(UTF_8);
  }

  /**
   * mqlab's arguments for one shard. The target is there for whoever looks at the process: the
   * parcel has it again, with its credentials.
   */
  List<String> arguments(String index, String parcelFile) {
    List<String> words =
        new ArrayList<>(
            List.of(
                "bench",
                ScenarioBundle.plainTarget(resolved),
                "--shard",
                index + "/" + shards(),
                "--run-id",
                terms.runId(),
                "--start-wait",
                terms.startWait().toMillis() + "ms"));
    terms.startAt().ifPresent(at -> words.addAll(List.of("--start-at", at.toString())));
    words.addAll(List.of("--parcel", parcelFile));
    return words;
  }
}
