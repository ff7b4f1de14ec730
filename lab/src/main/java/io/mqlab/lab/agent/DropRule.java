package io.mqlab.lab.agent;

import java.util.Set;

/**
 * TCP packets for a host's firewall to drop.
 *
 * @param others the addresses at the far end
 * @param ports only packets with one of these at either end; with none, all
 * @param share of the packets, chosen at random
 * @param overBytesPerSecond if above 0, only what goes beyond this rate
 */
public record DropRule(
    DropRule.Direction direction,
    Set<String> others,
    Set<Integer> ports,
    double share,
    long overBytesPerSecond) {

  /** Which packets. */
  public enum Direction {
    FROM_OTHERS,
    TO_OTHERS,
    /** Those for this host's own ports, from anyone but the others. */
    FROM_STRANGERS
  }

  public static DropRule all(Direction direction, Set<String> others, Set<Integer> ports) {
    return new DropRule(direction, others, ports, 1, 0);
  }
}
