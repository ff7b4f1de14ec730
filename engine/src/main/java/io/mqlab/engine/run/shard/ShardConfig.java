package io.mqlab.engine.run.shard;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.scenario.Load;
import io.mqlab.api.scenario.Payload;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.engine.MachineFacts;
import io.mqlab.engine.record.Shard;
import io.mqlab.engine.workload.queue.Payloads;
import io.mqlab.store.scenario.Secrets;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;

/**
 * What one shard is told, beside the scenario.
 *
 * @param runId the same for all shards, and new for each run
 * @param startAt the earliest start, by shard 0's clock
 * @param startWait how long after that a shard may still turn up
 */
public record ShardConfig(
    Shard shard, String runId, Optional<Instant> startAt, Duration startWait) {
  /** The id that the run's messages carry, and its topics are named for. */
  public long id() {
    return digest(runId);
  }

  /** When to stop waiting for the others. */
  public Deadline joinDeadline(Clock clock) {
    return clock.after(untilStart().plus(startWait));
  }

  public Duration untilStart() {
    Instant now = Instant.now();
    return startAt.filter(now::isBefore).map(it -> Duration.between(now, it)).orElse(Duration.ZERO);
  }

  /**
   * The same for shards that can work together. How a worker connects, and where it keeps its
   * files, is its own affair.
   */
  public String plan(Scenario scenario) {
    Load load = scenario.load();
    Map<String, String> settings = new TreeMap<>();
    scenario.settings().all().stream()
        .filter(it -> it.scope() != Scope.CLIENT)
        .filter(it -> !Secrets.isSecret(it.key(), it.value()) && !it.value().contains("/"))
        .forEach(it -> settings.put(it.name(), it.value()));
    List<Object> agreed =
        List.of(
            MachineFacts.mqlabVersion(),
            shard.count(),
            startAt,
            scenario.topics(),
            load.duration(),
            load.messages(),
            load.warmup(),
            load.ratePerSecond(),
            load.payload() instanceof Payload.Lines lines
                ? Payloads.of(lines, 0).distinctBytes()
                : load.payload(),
            load.keys(),
            load.producers(),
            load.consumers(),
            load.groups(),
            load.processingTime(),
            scenario.client(),
            scenario.guarantee(),
            scenario.slos(),
            scenario.seed(),
            settings);
    return HexFormat.of().toHexDigits(digest(agreed.toString()));
  }

  static long digest(String text) {
    UUID hash = UUID.nameUUIDFromBytes(text.getBytes(UTF_8));
    return hash.getMostSignificantBits() ^ hash.getLeastSignificantBits();
  }
}
