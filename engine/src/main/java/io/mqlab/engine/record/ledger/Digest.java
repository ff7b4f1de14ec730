package io.mqlab.engine.record.ledger;

import java.util.concurrent.atomic.LongAdder;

/**
 * A set of messages in two numbers, which add up over shards. Equal digests tell the shards that
 * they may stop. The verdict rests on the ledgers alone.
 */
public record Digest(long count, long sum) {
  public static final Digest EMPTY = new Digest(0, 0);

  public Digest plus(Digest other) {
    return new Digest(count + other.count, sum + other.sum);
  }

  /** The digest of the deliveries if so many groups have had each of these messages once. */
  public Digest inEachOf(int groups) {
    // The weights of the first n groups add up to n squared.
    return new Digest(count * groups, sum * groups * groups);
  }

  static long weight(int group) {
    return 2L * group + 1;
  }

  /** A digest that any thread may add to. */
  static final class Sum {
    private final LongAdder count = new LongAdder();
    private final LongAdder sum = new LongAdder();

    void add(int producer, long first, int messages, long weight) {
      long hashes = 0;
      for (long sequence = first; sequence < first + messages; sequence++) {
        long bits = (sequence + ((long) producer << 48) + 1) * 0x9E3779B97F4A7C15L;
        hashes += (bits ^ (bits >>> 32)) * 0xD6E8FEB86659FD93L;
      }
      sum.add(weight * hashes);
      count.add(messages);
    }

    Digest digest() {
      return new Digest(count.sum(), sum.sum());
    }
  }
}
