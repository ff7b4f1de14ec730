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

  private static final int FEWEST_MARKS = 32;
  private static final int MARKS_OF_ALL_PRODUCERS = 1024 * MOST_MARKS;

  private final int most;
  private long[] sequences = new long[1];
  private long[] millis = new long[1];
  private int marks;
  private long spacingMs = 20;

  AcknowledgementTimes(int producers) {
    most = Math.max(FEWEST_MARKS, Math.min(MOST_MARKS, MARKS_OF_ALL_PRODUCERS / producers));
  }

  void note(long sequence, long nowMs) {
    if (marks > 0 && (nowMs < millis[marks - 1] + spacingMs || sequence <= sequences[marks - 1])) {
      return;
    }
    if (marks == most) {
      for (int kept = 0; kept < most / 2; kept++) {
        sequences[kept] = sequences[2 * kept];
        millis[kept] = millis[2 * kept];
      }
      marks = most / 2;
      spacingMs *= 2;
    }
    mark(sequence, nowMs);
  }

  private void mark(long sequence, long atMs) {
    if (marks == sequences.length) {
      sequences = Arrays.copyOf(sequences, 2 * marks);
      millis = Arrays.copyOf(millis, 2 * marks);
    }
    sequences[marks] = sequence;
    millis[marks++] = atMs;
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
      if (marks == most) {
        throw new IOException("a producer is in two shards");
      }
      mark(in.readLong(), in.readLong());
    }
  }
}
