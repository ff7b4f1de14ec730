package io.mqlab.result.run;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The workers of a run whose load came from several processes.
 *
 * @param clockBoundMs the most by which the clocks can have made any end-to-end latency too short
 *     or too long; null if that is not known
 * @param workers by shard, the missing ones too
 */
public record WorkersResult(@Nullable Double clockBoundMs, List<Worker> workers) {
  /**
   * One shard. A missing one has no figures.
   *
   * @param name its host or pod, where mqlab started it
   * @param missing why its results are not here
   * @param received first deliveries to its consumers, of any worker's messages
   * @param clockOffsetMs how far its time of day was ahead of shard 0's. Latency does not depend on
   *     this
   * @param clockErrorMs the most by which its run clock can have differed from shard 0's
   * @param cpuCores what its process used under load
   */
  public record Worker(
      int shard,
      @Nullable String name,
      @Nullable String missing,
      int producers,
      int consumers,
      @Nullable Long acknowledged,
      @Nullable Long received,
      @Nullable Double clockOffsetMs,
      @Nullable Double clockErrorMs,
      @Nullable Double cpuCores) {

    /** "shard 2 (host-c)". */
    public String title() {
      return "shard " + shard + (name == null ? "" : " (" + name + ")");
    }
  }
}
