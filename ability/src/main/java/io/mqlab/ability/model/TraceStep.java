package io.mqlab.ability.model;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A step, and the state after it.
 *
 * @param changes the variables that it changed, in TLA+; empty in a broker's model
 * @param partition only in a broker's model
 */
public record TraceStep(String sentence, Map<String, String> changes, @Nullable Picture partition) {

  /**
   * A partition at one moment.
   *
   * @param leader as the controller has it; absent if there is none
   * @param eligible those that may lead though they are not in sync
   */
  public record Picture(
      List<Replica> replicas,
      @Nullable String leader,
      int epoch,
      List<String> inSync,
      List<String> eligible,
      List<String> acknowledged,
      List<String> lost) {}

  /**
   * One replica.
   *
   * @param trouble such as "cut off"; absent if it is well
   * @param leads whether it takes itself for the leader
   * @param flushed how many entries would survive a power cut
   */
  public record Replica(
      String name,
      @Nullable String trouble,
      boolean leads,
      List<Entry> log,
      int highWatermark,
      int flushed) {}

  /** A message in a log, with the leader epoch in which it was written. */
  public record Entry(String message, int epoch) {}
}
