package io.mqlab.check.format;

import io.mqlab.check.HistoryBuilder;
import io.mqlab.check.MalformedHistoryException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;

/**
 * Refuses input that would never end. The limits are on an operation with the gap before it, and
 * not on a line, since a whole history may stand on one.
 */
final class LimitedInput extends FilterInputStream {
  static final long MAX_FILE_BYTES = 16L << 30;
  static final String TOO_LARGE = "a history may have at most 16 GiB";
  private static final int MAX_OPERATION_BYTES = 64 << 20;
  private static final int MAX_OPERATION_VALUES = 8_000_000;

  /** What a reader may have taken in beyond the place that it has got to. */
  private static final int READ_AHEAD_BYTES = 1 << 16;

  private final HistoryBuilder history;
  private long bytes;
  private long bytesAtLastOperation;
  private int values;
  private int lastLine;

  LimitedInput(InputStream in, HistoryBuilder history) {
    super(in);
    this.history = history;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    int count = in.read(buffer, offset, length);
    bytes += Math.max(0, count);
    if (bytes - bytesAtLastOperation > MAX_OPERATION_BYTES + READ_AHEAD_BYTES) {
      throw refusal("an operation, with the gap before it, may have at most 64 MiB");
    } else if (bytes > MAX_FILE_BYTES) {
      throw refusal(TOO_LARGE);
    }
    return count;
  }

  /** Counts a member of a collection, since a few bytes can cost much more memory. */
  void countValue() {
    if (++values > MAX_OPERATION_VALUES) {
      throw refusal("an operation may hold at most 8 million values");
    }
  }

  void endOperation(int line) {
    bytesAtLastOperation = bytes;
    values = 0;
    lastLine = line;
  }

  private MalformedHistoryException refusal(String limit) {
    return history.malformed(
        Math.max(1, lastLine),
        limit + (lastLine == 0 ? "" : ", and what follows this operation has more"));
  }
}
