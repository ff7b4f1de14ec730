package io.mqlab.result.run;

import org.jspecify.annotations.Nullable;

/**
 * Leadership was seen to have moved.
 *
 * @param atMs when that was first seen
 * @param struckAtMs when mqlab struck the old leader, or did what else deposed it; null if unknown
 */
public record Failover(String from, String to, long atMs, @Nullable Long struckAtMs) {
  public Failover(String from, String to, long atMs) {
    this(from, to, atMs, null);
  }
}
