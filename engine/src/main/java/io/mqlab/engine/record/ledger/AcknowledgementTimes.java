package io.mqlab.engine.record.ledger;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;

/**
 * Roughly when each of a producer's messages was acknowledged, in fixed memory: when the marks run
 * out, every second one is dropped.
 */
final class AcknowledgementTimes {
  private static final int MOST_MARKS = 2048;

  private final long[] sequences = new long[MOST_MARKS];
  private final long[] millis = new long[MOST_MARKS];
  private int marks;
  private long spacingMs = 20;

  void note(long sequence, long nowMs) {
    if (marks > 0 && (nowMs < millis[marks - 1] + spacingMs || sequence <= sequences[marks - 1])) {
      return;
    }
    if (marks == MOST_MARKS) {
      for (int kept = 0; kept < MOST_MARKS / 2; kept++) {
        sequences[kept] = sequences[2 * kept];
        millis[kept] = millis[2 * kept];
      }
      marks = MOST_MARKS / 2;
      spacingMs *= 2;
    }
    sequences[marks] = sequence;
    millis[marks++] = nowMs;
  }

  long millisOf(long sequence) {
    int found = Arrays.binarySearch(sequences, 0, marks, sequence);
    return millis[found >= 0 ? found : Math.max(0, -found - 2)];
  }

  void writeTo(DataOutput out) throws IOException {
    out.writeInt(marks);
    for (int mark = 0; mark < marks; mark++) {
      out.writeLong(sequences[mark]);
      out.writeLong(millis[mark]);
    }
  }

  /** A producer is in one shard, so only one of the records that are added has any marks. */
  void add(DataInput in) throws IOException {
    for (int left = in.readInt(); left > 0; left--) {
      if (marks == MOST_MARKS) {
        throw new IOException("a producer is in two shards");
      }
      sequences[marks] = in.readLong();
      millis[marks++] = in.readLong();
    }
  }
}
