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
 * @param config that of shard 0
 */
public record WorkerJob(ResolvedScenario resolved, ScenarioBundle bundle, ShardConfig config) {
  int shards() {
    return config.shard().count();
  }

  /** The bundle, on one line. It holds secrets, so it must never be an argument. */
  byte[] bundleLine() {
    return (Json.line(bundle) + "\n").getBytes(UTF_8);
  }

  /**
   * mqlab's arguments for one shard. The target is there for whoever looks at the process: the
   * bundle has it again, with its credentials.
   */
  List<String> arguments(String index, String bundleFile) {
    List<String> words = new ArrayList<>(List.of("bench", ScenarioBundle.plainTarget(resolved)));
    words.addAll(List.of("--shard", index + "/" + shards(), "--run-id", config.runId()));
    words.addAll(List.of("--start-wait", config.startWait().toMillis() + "ms"));
    config.startAt().ifPresent(at -> words.addAll(List.of("--start-at", at.toString())));
    words.addAll(List.of("--parcel", bundleFile));
    return words;
  }
}
